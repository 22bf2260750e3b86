"""An edited rule file, as a change to its rule."""

from collections.abc import Iterable
from typing import Any

from majordomus.generate.importing.again.edits import Edit
from majordomus.generate.importing.again.texts import with_changes
from majordomus.globs import anywhere, expand_braces
from majordomus.layer.front_matter import Page
from majordomus.layer.rules import Rule
from majordomus.loads.rules import HIDING_KEYS, scope_in
from majordomus.providers.parts import Rules
from majordomus.providers.registry import PROVIDERS

_FORMS = {provider.id: provider.rules for provider in PROVIDERS.values() if provider.rules}


def edited_rule(edit: Edit, rule: Rule, source: Page) -> str:
    """The source's new text. The edited file is compared with the generated one, so only the edit is carried over."""
    owner = next((name for name, form in _FORMS.items() if form.path(rule.name) == edit.output.path), None)
    if not owner or edit.output.is_placeholder:
        raise edit.refusal("it only stands in for the rule")
    old, new = (Page(text, edit.path) for text in edit.texts())
    keys = {} if edit.path in _FORMS[owner].single_files else _keys(edit, owner, rule, source, old, new)
    return with_changes(source, keys, edit.body(old.body, new.body, source.body))


def _keys(edit: Edit, owner: str, rule: Rule, source: Page, old: Page, new: Page) -> dict[str, Any]:
    generated, edited, held = old.fields(), new.fields(), source.fields()
    for key in HIDING_KEYS:
        if generated.get(key) == edited.get(key) or key not in edited:
            edited.pop(key, None)
        generated.pop(key, None)
    keys = _scope_keys(edit.path, _FORMS[owner], rule, generated, edited)
    if edit.is_as_its_author_wrote_it:
        generated = {key: value for key, value in generated.items() if key in edited}
    for key in sorted(generated.keys() | edited.keys()):
        value, name = edited.get(key) or None, key if key == "description" else f"x-{key}"
        if value in (generated.get(key) or None, held.get(name) or object(), held.get(f"x-{owner}-{name}", "")):
            continue
        if name != key and not edit.is_adopted:
            raise edit.refusal(f"the layer has no form for its {key!a}")
        keys[name] = value
    return keys


def _scope_keys(
    path: str, form: Rules, rule: Rule, generated: dict[str, Any], edited: dict[str, Any]
) -> dict[str, Any]:
    """The changes to `paths` and `on_request`. It removes the provider's own keys from both headers."""
    (old_globs, was_on_request), (globs, on_request) = scope_in(form, generated), scope_in(form, edited)
    package, is_nested, _ = path.partition(f"/{form.folder}/")
    if is_nested and on_request:
        globs = old_globs
    elif is_nested:
        globs = [f"{package}/{anywhere(glob)}" for glob in globs or ["**"]]
    keys: dict[str, Any] = {}
    if (covered := _covered(globs)) != _covered(old_globs):
        kept = [glob for glob in rule.paths if _covered([glob]) <= covered]  # As the source spells them.
        keys["paths"] = kept + [glob for glob in globs if not _covered([glob]) <= _covered(kept)] or None
    if on_request != was_on_request and on_request != rule.header.on_request:
        keys["on_request"] = on_request or None
    return keys


def _covered(globs: Iterable[str]) -> set[str]:
    return {anywhere(one) for glob in globs for one in expand_braces(glob)}
