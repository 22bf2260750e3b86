"""Importing slash commands as prompts."""

from collections import defaultdict
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.generate.importing.drafts import Draft, parts
from majordomus.generate.importing.intake import Intake, kept_note
from majordomus.generate.importing.names import free_name, with_providers
from majordomus.generate.outputs.commands import FORMS, file_kinds, obstacles
from majordomus.layer.audience import is_for
from majordomus.layer.paths import PROMPTS
from majordomus.layer.prompts import COMMON_KEYS, Prompt, parse_prompt
from majordomus.providers.formats.command_syntax import CLAUDE_SYNTAX, FileKind, translate
from majordomus.providers.formats.skills import binding_key, is_set
from majordomus.providers.registry import PROVIDERS


class _Original(NamedTuple):
    path: str
    provider: str
    header: dict[str, Any]
    body: str
    syntax: str  # Empty where `body` is in the layer's own.

    @property
    def is_manual(self) -> bool:
        key = FORMS[self.provider].manual_key
        return not key or is_set(self.header.get(key))

    def layer_keys(self, *, is_manual: bool) -> dict[str, Any]:
        implied = FORMS[self.provider].manual_key if is_manual else ""
        own = {key: value for key, value in self.header.items() if key != implied}
        return {key if key in COMMON_KEYS else f"{self.provider}.{key}": value for key, value in own.items()}


def import_commands(intake: Intake) -> None:
    kinds = file_kinds(intake.reader)
    known = defaultdict(list)
    for prompt in intake.layer.prompts:
        known[prompt.use().called].append(prompt)
    found = _originals(intake, kinds)
    names = {prompt.name for prompt in intake.layer.prompts} | found.keys()
    for called, originals in found.items():
        if called in known:
            for original in originals:
                _merge(intake, original, called, known[called])
            continue
        versions = defaultdict(list)
        for original in originals:
            versions[original.body.strip(), original.syntax].append(original)
        for index, same in enumerate(versions.values()):
            is_free = not index and not any(prompt.name == called for prompt in intake.layer.prompts)
            name = called if is_free else free_name(f"{called}-{same[0].provider}", names)
            _add(intake, same, name, called, kinds, has_namesake=len(versions) > 1)


def in_layer_syntax(provider: str, body: str, kinds: FileKind) -> tuple[str, str]:
    """(Text, its `syntax` key). It is translated only if its own agent would get the same text back."""
    own = FORMS[provider].syntax
    try:
        text = translate(body, own, CLAUDE_SYNTAX, kinds)
        return (text, "") if translate(text, CLAUDE_SYNTAX, own, kinds) == body else (body, provider)
    except Refusal:
        return body, provider


def _originals(intake: Intake, kinds: FileKind) -> dict[str, list[_Original]]:
    found = defaultdict(list)
    for provider, form in FORMS.items():
        for path, name in intake.originals(form.folder, form.suffix):
            try:
                header, body = parts(form.read(intake.text(path)), path)
            except Refusal as reason:
                intake.leave(path, reason)
            else:
                found[name].append(_Original(path, provider, header, *in_layer_syntax(provider, body, kinds)))
    return found


def _merge(intake: Intake, original: _Original, called: str, prompts: list[Prompt]) -> None:
    prompt = next((one for one in prompts if is_for(one.use().providers, original.provider)), prompts[0])
    use, place = prompt.use(), f"{PROMPTS}/{prompt.name}.md"
    if (prompt.page.body.strip(), use.syntax) != (original.body.strip(), original.syntax):
        intake.leave(original.path, f"differs from {place}, which has its name")
        return
    draft = Draft(prompt.name, prompt.page.fields(), prompt.page.body, is_new=False)
    holds_all = draft.absorb(original.layer_keys(is_manual=use.manual), f"{original.provider}.")
    intake.carry(original.path, FORMS[original.provider].path(called), place, True, holds_all)


def _add(intake: Intake, same: list[_Original], name: str, called: str, kinds: FileKind, *, has_namesake: bool) -> None:
    first, place = same[0], f"{PROMPTS}/{name}.md"
    is_manual = all(one.is_manual for one in same)
    header = {"template": "false", "manual": is_manual, "syntax": first.syntax, "called": called}
    if name == called and not has_namesake:
        del header["called"]
    draft = Draft(name, header, first.body)
    for one in same:
        draft.absorb(one.layer_keys(is_manual=is_manual), f"{one.provider}.")
    owners = [one.provider for one in same]
    key = next(filter(None, (binding_key(one.header) for one in same)), None)
    text = with_providers(draft.text(), owners if key or has_namesake else [])
    prompt = parse_prompt(f"{name}.md", text)
    if has_namesake:
        note = "another agent has a different command of this name, so each keeps its own"
    elif key:
        note = kept_note(owners, f"other agents would not honour its `{key}`")
    else:
        reasons = obstacles(prompt, first.body, kinds).items()
        enabled = intake.layer.policy.providers
        note = "; ".join(f"not for {PROVIDERS[one].title}, as {why}" for one, why in reasons if one in enabled)
    intake.files[place] = text.encode()
    intake.layer.prompts.append(prompt)
    for one in same:
        intake.carry(one.path, FORMS[one.provider].path(called), place, one is not first, True, note)
