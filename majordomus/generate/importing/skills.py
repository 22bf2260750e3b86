"""Importing skills."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.generate.importing.intake import Intake, Report, kept_note
from majordomus.generate.importing.names import free_name, with_providers
from majordomus.generate.outputs.skill_folders import FOLDERS, needing_a_name, readers_of
from majordomus.generate.outputs.skills import allowed_agents, is_manual_anywhere
from majordomus.guard.copying import private
from majordomus.layer.audience import is_for
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, SKILLS
from majordomus.layer.prompts import Use
from majordomus.layer.skills import OWN_KEYS, SKILL_FILE, Skill, parse_skill, read_files, with_header
from majordomus.providers.formats.markdown import header_lines
from majordomus.providers.formats.skills import binding_key, runs_commands
from majordomus.providers.registry import PROVIDERS

_MOST_ADDED = 10_000  # Bytes of names and descriptions that sharing may add to an agent's every turn.
_LONGEST_DESCRIPTION = 200  # Of one that we take from a skill's text.


@dataclass
class _Found:
    """One version of a skill, with every place that has it."""

    skill: Skill
    homes: dict[str, list[str]] = field(default_factory=dict)  # By real folder, the real path of each file.
    folders: list[str] = field(default_factory=list)
    has_namesake: bool = False
    reason: str = ""  # Why it stays with the agents that have it.

    @property
    def owners(self) -> list[str]:
        return sorted(readers_of(self.folders))


def import_skills(intake: Intake) -> None:
    known = defaultdict(list)
    for index, skill in enumerate(intake.layer.skills):
        known[skill.under, skill.called].append(index)
    commands = [prompt.use() for prompt in intake.layer.prompts]
    new = []
    for key, versions in _versions(intake).items():
        for found in versions:
            if key in known:
                _merge(intake, found, known[key])
            else:
                found.has_namesake = len(versions) > 1
                found.reason = _reason_to_keep(intake, found, commands)
                new.append(found)
    _keep_renamed_copies(intake, new)
    _keep_heavy_ones(intake, [found for found in new if not (found.reason or found.has_namesake)])
    names = {skill.name for skill in intake.layer.skills}
    for found in new:
        _add(intake, found, names)


def _versions(intake: Intake) -> dict[tuple[str, str], list[_Found]]:
    """By (subfolder, name)."""
    versions: dict[tuple[str, str], list[_Found]] = defaultdict(list)
    left = set()
    for under, folder, name, home in sorted(_homes(intake), key=lambda one: one[0]):
        if home in left:
            continue
        try:
            skill, paths = _read(intake, home, name)
        except Refusal as reason:
            intake.leave(home, reason)
            left.add(home)
            continue
        same = versions[under, name]
        if not (found := next((one for one in same if one.skill.files == skill.files), None)):
            same.append(found := _Found(replace(skill, under=under)))
        found.homes[home] = paths
        found.folders.append(folder)
    return versions


def _homes(intake: Intake) -> Iterator[tuple[str, str, str, str]]:
    """The user's skills, as (subfolder, agents' folder, name, real place)."""
    for folder in FOLDERS:
        for under in ("", *intake.nested(folder)):
            for name in _skill_names(intake, place := os.path.join(under, folder)):
                try:
                    home = intake.reader.tree.resolve(f"{place}/{name}")
                except Refusal as reason:
                    intake.leave(f"{place}/{name}", reason, may_block=False)
                    continue
                if not home.startswith(f"{LAYER}/") and not intake.is_ours(f"{home}/{SKILL_FILE}"):
                    yield under, folder, name, home


def _skill_names(intake: Intake, folder: str) -> list[str]:
    try:
        return intake.reader.folders_in(folder)
    except Refusal as reason:
        intake.leave(folder, reason, may_block=False)
        return []


def _read(intake: Intake, home: str, name: str) -> tuple[Skill, list[str]]:
    reader, main = intake.reader, f"{home}/{SKILL_FILE}"
    names = reader.files_under(home)
    paths = [reader.tree.resolve(f"{home}/{file}") for file in names]
    if reasons := private(reader.tree, paths):
        raise Refusal(f"it has a file that may be private: {min(reasons.values())}")
    files, executable = read_files(reader, home, names)
    for file, content in files.items():
        intake.require_no_credential(f"{home}/{file}", content.decode(errors="replace"))
    page = Page(text := files[SKILL_FILE].decode(), main)
    header = page.fields()
    if clashing := [key for key in OWN_KEYS if key in header]:
        raise Refusal(f"its front matter has `{clashing[0]}`, which means something else in the layer; rename that")
    if not header.get("description"):
        first_line = page.body.strip().partition("\n")[0].lstrip("# ")[:_LONGEST_DESCRIPTION].strip()
        lines = header_lines({"description": first_line or name})
        files[SKILL_FILE] = with_header(text, add=lines, drop=["description"]).encode()
    skill = parse_skill(name, files, executable, main)
    is_manual_anywhere(skill)  # A switch that cannot be read refuses this skill now, and not the whole import later.
    return skill, paths


def _reason_to_keep(intake: Intake, found: _Found, commands: list[Use]) -> str:
    skill = found.skill
    if key := binding_key(skill.header):
        return f"its `{key}` would not mean the same to other agents"
    if runs_commands(skill.text):
        return "its text has a command that only some agents run"
    for provider in PROVIDERS.values():
        # Where the model can invoke a command, it is a kind of skill, and a real one of its name wins.
        would_hide = provider.commands and provider.commands.manual_key and provider.id not in found.owners
        if would_hide and any(use.called == skill.called and is_for(use.providers, provider.id) for use in commands):
            return f"it would hide {provider.title}'s command of that name"
        is_off = provider.skill_form.is_off
        if is_off and is_off(os.path.join(intake.root, skill.under), str(skill.header.get("name") or skill.called)):
            return f"{provider.title}'s settings limit it"
    return ""


def _keep_renamed_copies(intake: Intake, new: list[_Found]) -> None:
    """Shared, a skill that another agent has under another name would reach that agent twice."""
    copies = defaultdict(list)
    for skill in intake.layer.skills:
        copies[_without_its_name(skill)].append((skill.called, list[str]()))
    for found in new:
        copies[_without_its_name(found.skill)].append((found.skill.called, found.owners))
    for found in (found for found in new if not found.reason):
        if others := [name for name, owners in copies[_without_its_name(found.skill)] if owners != found.owners]:
            found.reason = f"another agent has the same skill as `{others[0]}`"


def _without_its_name(skill: Skill) -> tuple[object, ...]:
    other_files = frozenset(file for file in skill.files.items() if file[0] != SKILL_FILE)
    return skill.under, str(skill.header["description"]), Page(skill.text, SKILL_FILE).body.strip(), other_files


def _keep_heavy_ones(intake: Intake, shared: list[_Found]) -> None:
    listed = [found for found in shared if not is_manual_anywhere(found.skill)]
    gaining = [(found, name) for found in listed for name in intake.layer.policy.providers if name not in found.owners]
    added: Counter[tuple[str, str]] = Counter()
    for found, name in gaining:
        added[name, found.skill.under] += len(f"{found.skill.called}{found.skill.header['description']}".encode())
    for found, name in gaining:
        if (size := added[name, found.skill.under]) > _MOST_ADDED:
            found.reason = (
                f"sharing these skills would add {size / 1000:.0f} kB to {PROVIDERS[name].title}'s every turn"
            )


def _merge(intake: Intake, found: _Found, namesakes: list[int]) -> None:
    skills = intake.layer.skills
    for index in namesakes:
        skill = skills[index]
        if skill.files | {SKILL_FILE: with_header(skill.text, drop=OWN_KEYS).encode()} == found.skill.files:
            skills[index] = replace(skill, folders=(*skill.folders, *found.folders))
            _carry(intake, found, f"{SKILLS}/{skill.name}", "merged")
            return
    for home in found.homes:
        intake.leave(home, f"differs from {SKILLS}/{skills[namesakes[0]].name}, which has its name")


def _add(intake: Intake, found: _Found, names: set[str]) -> None:
    original, home = found.skill, next(iter(found.homes))
    called = original.called
    suffix = os.path.basename(original.under) or found.folders[0].partition("/")[0].lstrip(".")
    name = free_name(f"{called}-{suffix}" if called in names else called, names)
    place = f"{SKILLS}/{name}"
    keys = {
        "called": called if name != called else "",
        "under": original.under,
        "folders": found.folders if found.has_namesake else [],
    }
    text = with_header(original.text, add=header_lines({key: value for key, value in keys.items() if value}))
    text = with_providers(text, found.owners if found.reason or found.has_namesake else [])
    skill = parse_skill(name, original.files | {SKILL_FILE: text.encode()}, original.executable, place)
    intake.layer.skills.append(replace(skill, folders=tuple(found.folders)))
    intake.files |= {f"{place}/{file}": content for file, content in skill.files.items()}
    intake.origins |= {f"{place}/{file}": f"{home}/{file}" for file in skill.files}
    intake.executable |= {f"{place}/{file}" for file in skill.executable}
    _carry(intake, found, place, "copied", _note(intake, found))


def _note(intake: Intake, found: _Found) -> str:
    if found.has_namesake:
        return "another agent has a different skill of this name, so each keeps its own"
    if found.reason:
        return kept_note(found.owners, found.reason)
    skill, enabled = found.skill, intake.layer.policy.providers
    allowed = allowed_agents(skill, manual=is_manual_anywhere(skill))
    if without := [PROVIDERS[name].title for name in enabled if name not in (*allowed, *found.owners)]:
        return f"only a person may invoke it, so it is not for {' or '.join(without)}, where the model could"
    strict = [PROVIDERS[name].title for name in needing_a_name(found.owners) if name in enabled]
    if strict and not skill.header.get("name"):
        return f"the original has no `name`, so {' and '.join(strict)} may skip it; add one in the layer"
    return ""


def _carry(intake: Intake, found: _Found, place: str, result: str, note: str = "") -> None:
    for index, (home, paths) in enumerate(found.homes.items()):
        intake.reports.append(Report(home, "merged" if index else result, place, note))
        intake.carried += [(path, path) for path in paths if path.startswith(f"{home}/")]
