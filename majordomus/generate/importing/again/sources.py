"""The first step of `import`: edits and deletions among our outputs become changes to their sources."""

import os
from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.files import clean, decode, read_bytes
from majordomus.generate.artifacts import Artifact, Entry, File
from majordomus.generate.digests import is_made_from
from majordomus.generate.importing.again.commands import edited_prompt
from majordomus.generate.importing.again.edits import Edit, both_changed, edited_differently, require_shareable
from majordomus.generate.importing.again.rules import edited_rule
from majordomus.generate.importing.again.servers import take_back_servers
from majordomus.generate.importing.again.skills import edited_skill_file, is_a_copy, new_files, skill_and_file
from majordomus.generate.importing.again.texts import saved_like
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.merge.change import Conflict, diff
from majordomus.generate.merge.whole_files import plan_file
from majordomus.generate.outputs import outputs
from majordomus.generate.outputs.commands import file_kinds
from majordomus.generate.outside_changes import CONTENT_SOURCES, deleted
from majordomus.generate.plan import as_adopted, is_only_a_placeholder
from majordomus.generate.rendering import Renderer
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, PROMPTS, RULES, SKILLS
from majordomus.layer.prompts import parse_prompt
from majordomus.layer.rules import parse_rule
from majordomus.layer.skills import SKILL_FILE, parse_skill


class TakenBack(Struct):
    edits: list[Edit] = []
    deleted_sources: set[str] = set()


def take_back(intake: Intake) -> TakenBack:
    if not (intake.layer.rules or intake.layer.prompts or intake.layer.skills or intake.layer.policy.mcp_servers):
        return TakenBack()
    artifacts = list(outputs(intake.reader, intake.layer, Renderer(intake.reader), intake.ours))
    files = _by_place(intake, artifacts)
    edits, absent = [], {}
    for path, output in files.items():
        if not intake.is_ours(path):
            continue
        if (found := read_bytes(f"{intake.root}/{path}", name=path)) is None:
            if not output.source.startswith(f"{SKILLS}/") or is_a_copy(output):
                absent[path] = output.source
        elif plan_file(path, found, as_adopted(output, path), intake.ours).conflict:
            edits.append(Edit(path, found, output, bool(intake.ours.about(path, "adopted"))))
    changed = [(edit, _new_source(intake, edit)) for edit in edits]
    changed += [(edit, edit.found) for edit in new_files(intake, files)]
    gone = _delete(intake, {path: files[path] for path in sorted(deleted(intake.reader.tree, intake.ours, absent))})
    _update(intake, changed, gone)
    take_back_servers(intake, (one for one in artifacts if isinstance(one, Entry)))
    return TakenBack([edit for edit, _ in changed], set(gone))


def _by_place(intake: Intake, artifacts: Iterable[Artifact]) -> dict[str, File]:
    """The rules, commands and skills, each by the real file that holds it, which may be an imported one."""
    stand_ins = {output: path for _, path, output in intake.ours.of_kind("adopted")}
    files = (one for one in artifacts if isinstance(one, File) and one.source.startswith(CONTENT_SOURCES))
    places = {intake.reader.tree.resolve(file.path): file for file in files}
    stand_ins = {
        output: path
        for output, path in stand_ins.items()
        if output in places and not is_only_a_placeholder(places[output], path)
    }
    return {stand_ins.get(path, path): file for path, file in places.items() if not path.startswith(f"{LAYER}/")}


def _source_has_changed(intake: Intake, path: str, output: File) -> bool:
    content = as_adopted(output, path).content
    return not any(is_made_from(line[2], content) for line in intake.ours.about(path, "file"))


def _new_source(intake: Intake, edit: Edit) -> bytes:
    require_shareable(intake, edit)
    source = edit.output.source
    present = intake.reader.content(source) or b""
    both = both_changed(edit.path, edit.found, source, as_adopted(edit.output, edit.path).content)
    has_changed = _source_has_changed(intake, edit.path, edit.output)
    try:
        content = edited_skill_file(edit, present) if source.startswith(f"{SKILLS}/") else _page(intake, edit, present)
    except Conflict:
        if has_changed:
            raise both from None
        raise
    if has_changed and content != present:
        raise both
    return content


def _page(intake: Intake, edit: Edit, present: bytes) -> bytes:
    source = edit.output.source
    original = decode(present, source)
    if source.startswith(f"{RULES}/"):
        rule = next(rule for rule in intake.layer.rules if rule.file == source)
        text = edited_rule(edit, rule, Page(clean(original), source))
    else:
        text = edited_prompt(
            edit, next(one for one in intake.layer.prompts if one.file == source), file_kinds(intake.reader)
        )
    return saved_like(original, text).encode()


def _update(intake: Intake, changed: list[tuple[Edit, bytes]], gone: Mapping[str, str]) -> None:
    firsts: dict[str, tuple[str, bytes]] = {}
    for edit, content in changed:
        source = edit.output.source
        main = f"{SKILLS}/{skill_and_file(source)[0]}/{SKILL_FILE}"
        if deleter := gone.get(source) or gone.get(main):
            raise edited_differently((deleter, b""), (edit.path, edit.found), source)
        present = intake.reader.content(source)
        if content == present:
            intake.reports.append(Report(edit.path, "merged", source, "its edit changes nothing that the layer holds"))
            continue
        if (first := firsts.setdefault(source, (edit.path, content)))[1] != content:
            raise edited_differently(first, (edit.path, content), source)
        intake.reports.append(Report(edit.path, "updated", source))
        intake.files[source] = content
        if present is None:
            intake.origins[source] = edit.path
        if edit.output.executable:
            intake.executable.add(source)
        _put_in_layer(intake, source, content)


def _delete(intake: Intake, missing: Mapping[str, File]) -> dict[str, str]:
    """Returns the sources that are to go, each with the output whose deletion asks for that."""
    gone: dict[str, str] = {}
    for path, output in missing.items():
        if _source_has_changed(intake, path, output):
            remedy = "delete that too, or keep it with `majordomus generate --force`"
            kept = diff(path, output.content, b"", old_name=output.source)
            raise Conflict(f"{path}: deleted, and {output.source} has changed since; {remedy}", kept)
        name, file = skill_and_file(output.source)
        sources = [output.source]
        if file == SKILL_FILE:
            sources = [f"{SKILLS}/{name}/{one}" for one in intake.reader.files_under(f"{SKILLS}/{name}")]
        for source in sources:
            _require_in_git(intake, path, source)
            gone.setdefault(source, path)
        intake.reports.append(Report(path, "deleted", output.source))
    for source in gone:
        _put_in_layer(intake, source, None)
    return gone


def _require_in_git(intake: Intake, path: str, source: str) -> None:
    tree = intake.reader.tree
    if tree.resolve(source) != (place := tree.resolve(LAYER) + source.removeprefix(LAYER)):
        raise Refusal(f"{path}: deleted, and {source} is reached through a link; delete that link yourself")
    if not tree.is_committed(place):
        remedy = "delete it yourself, or keep it with `majordomus generate --force`"
        raise Refusal(f"{path}: deleted, but git could not give {source} back as it is; {remedy}")


def _put_in_layer(intake: Intake, source: str, content: bytes | None) -> None:
    """Update the loaded layer with a source's new content. None removes the source."""
    layer = intake.layer
    if source.startswith(f"{SKILLS}/"):
        _put_in_skill(intake, source, content)
    elif content is None:
        layer.rules[:] = [rule for rule in layer.rules if rule.file != source]
        layer.prompts[:] = [prompt for prompt in layer.prompts if prompt.file != source]
    elif source.startswith(f"{RULES}/"):
        rule = parse_rule(os.path.relpath(source, RULES), clean(content.decode()))
        layer.rules[:] = [rule if one.file == source else one for one in layer.rules]
    else:
        prompt = parse_prompt(os.path.relpath(source, PROMPTS), clean(content.decode()))
        layer.prompts[:] = [prompt if one.file == source else one for one in layer.prompts]


def _put_in_skill(intake: Intake, source: str, content: bytes | None) -> None:
    name, file = skill_and_file(source)
    skills = intake.layer.skills
    for number, skill in enumerate(skills):
        if skill.name != name:
            continue
        files = {one: held for one, held in skill.files.items() if one != file}
        if content is not None:
            files[file] = clean(content.decode()).encode() if file == SKILL_FILE else content
        programs = skill.executable | {file} if source in intake.executable else skill.executable
        skills[number] = (
            parse_skill(name, files, programs, source) if SKILL_FILE in files else replace(skill, files=files)
        )
    skills[:] = [skill for skill in skills if SKILL_FILE in skill.files]
