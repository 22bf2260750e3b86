"""An edited or new file in a copy of a skill, as a change to that skill."""

import os
from collections.abc import Iterator, Mapping

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.generate.artifacts import File
from majordomus.generate.importing.again.edits import Edit
from majordomus.generate.importing.again.texts import saved_like, with_changes
from majordomus.generate.importing.intake import Intake
from majordomus.guard.copying import private
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import SKILLS
from majordomus.layer.skills import OWN_KEYS, SKILL_FILE

_LAYERS_KEYS = (*OWN_KEYS, "name")  # An imported original may never have had them.


def skill_and_file(source: str) -> tuple[str, str]:
    """The skill's name and the file's path within it. Both are empty if the source is not part of a skill."""
    name, _, file = source.removeprefix(f"{SKILLS}/").partition("/")
    return (name, file) if source.startswith(f"{SKILLS}/") else ("", "")


def is_a_copy(output: File) -> bool:
    """Whether the output is a copy of a skill's file, and not a file that is derived from the skill."""
    return output.path.endswith(f"/{skill_and_file(output.source)[1]}")


def edited_skill_file(edit: Edit, source: bytes) -> bytes:
    if not is_a_copy(edit.output):
        raise edit.refusal("it is derived from the skill")
    if skill_and_file(edit.output.source)[1] != SKILL_FILE:
        return edit.found if b"\0" in source + edit.found else _with_line_ends_of(source, edit.found)
    original = decode(source, edit.output.source)
    text = edit.carried_over(*edit.texts(), clean(original))
    page, held = Page(text, edit.path), Page(clean(original), edit.output.source).fields()
    if not (fields := page.fields()).get("description"):
        raise Refusal(f"{edit.path}:1: no `description` in its front matter, so agents would skip it; add one")
    if lost := {key: held[key] for key in _LAYERS_KEYS if key in held and key not in fields}:
        text = with_changes(page, lost, None)
    return saved_like(original, text).encode()


def _with_line_ends_of(source: bytes, content: bytes) -> bytes:
    lines = content.replace(b"\r\n", b"\n")
    return lines.replace(b"\n", b"\r\n") if b"\r\n" in source else lines


def new_files(intake: Intake, outputs: Mapping[str, File]) -> Iterator[Edit]:
    """The files added to a copy of a skill, each as an edit. One that may be private is reported and skipped."""
    for main, output in outputs.items():
        name, file = skill_and_file(output.source)
        if file != SKILL_FILE or not is_a_copy(output) or not intake.is_ours(main):
            continue
        home = os.path.dirname(main)
        for file in intake.reader.files_under(home, skip_ignored=True):
            if (path := f"{home}/{file}") in outputs or intake.is_ours(path):
                continue
            try:
                content = _shareable(intake, path)
            except Refusal as reason:
                intake.leave(path, reason, may_block=False)
                continue
            is_program = bool(os.stat(f"{intake.root}/{path}").st_mode & 0o100)
            copy = File(f"{os.path.dirname(output.path)}/{file}", b"", f"{SKILLS}/{name}/{file}", is_program)
            yield Edit(path, content, copy, bool(intake.ours.about(main, "adopted")))


def _shareable(intake: Intake, path: str) -> bytes:
    tree = intake.reader.tree
    if tree.resolve(path) != path:
        raise Refusal("a link to another file")
    if reason := private(tree, [path]).get(path):
        raise Refusal(f"{reason}, so it may be private")
    content = intake.reader.content(path) or b""
    intake.require_no_credential(path, content.decode(errors="replace"))
    return content
