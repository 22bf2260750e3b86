"""An edited slash command, as a change to its prompt."""

from majordomus.errors import Refusal
from majordomus.generate.importing.again.edits import Edit
from majordomus.generate.importing.again.texts import with_changes
from majordomus.generate.outputs.commands import FORMS, syntax_of
from majordomus.generate.outside_changes import has_template_tags, is_rendered
from majordomus.layer.front_matter import Page
from majordomus.layer.prompts import COMMON_KEYS, Prompt
from majordomus.providers.formats.command_syntax import FileKind, translate


def edited_prompt(edit: Edit, prompt: Prompt, kinds: FileKind) -> str:
    """The source's new text."""
    owner = next((name for name, form in FORMS.items() if form.path(prompt.use().called) == edit.output.path), None)
    if not owner or is_rendered(prompt):
        raise edit.refusal("it is rendered from a template")
    old, new = (Page(FORMS[owner].read(text), edit.path) for text in edit.texts())
    generated, edited, held = old.fields(), new.fields(), prompt.page.fields()
    keys = {}
    for key in edited if edit.is_as_its_author_wrote_it else generated | edited:
        own = f"{owner}.{key}"
        name = key if key in COMMON_KEYS and own not in held else own
        if edited.get(key) not in (generated.get(key), held.get(name)):
            keys[name] = edited.get(key)
    try:
        before, after = (translate(page.body, FORMS[owner].syntax, syntax_of(prompt), kinds) for page in (old, new))
    except Refusal as reason:
        raise edit.refusal(f"its source cannot say that, as {reason}") from None
    body = edit.body(before, after, prompt.page.body)
    if prompt.is_template and body and has_template_tags(body):
        keys["template"] = "false"  # It was written as text, and stays text.
    return with_changes(prompt.page, keys, body)
