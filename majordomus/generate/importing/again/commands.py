"""An edited slash command, as a change to its prompt."""

from majordomus.generate.importing.again.edits import Edit
from majordomus.generate.importing.again.texts import with_changes
from majordomus.generate.outside_changes import TEMPLATE_TAGS, is_rendered
from majordomus.layer.front_matter import Page
from majordomus.layer.prompts import COMMON_KEYS, Prompt
from majordomus.providers.registry import PROVIDERS

_FORMS = {provider.id: provider.commands for provider in PROVIDERS.values() if provider.commands}


def edited_prompt(edit: Edit, prompt: Prompt) -> str:
    """The source's new text."""
    owner = next((name for name, form in _FORMS.items() if form.path(prompt.name) == edit.output.path), None)
    if not owner or is_rendered(prompt):
        raise edit.refusal("it is rendered from a template")
    old, new = (Page(_FORMS[owner].read(text), edit.path) for text in edit.texts())
    generated, edited, held = old.fields(), new.fields(), prompt.page.fields()
    keys = {}
    for key in edited if edit.is_as_its_author_wrote_it else generated | edited:
        own = f"{owner}.{key}"
        name = key if key in COMMON_KEYS and own not in held else own
        if edited.get(key) not in (generated.get(key), held.get(name)):
            keys[name] = edited.get(key)
    body = edit.body(old.body, new.body, prompt.page.body)
    if prompt.is_template and body and any(tag in body for tag in TEMPLATE_TAGS):
        keys["template"] = "false"  # It was written as text, and stays text.
    return with_changes(prompt.page, keys, body)
