"""The layer's skills, copied to where providers read them."""

import os
from collections.abc import Iterable, Iterator

from majordomus.errors import Refusal, suggestion
from majordomus.generate.artifacts import File
from majordomus.generate.outputs.skill_folders import FOLDERS, choose_folders, needing_a_name, readers_of
from majordomus.generate.ownership import Ownership
from majordomus.git.tree import Tree
from majordomus.layer.audience import is_for
from majordomus.layer.paths import SKILLS
from majordomus.layer.skills import OWN_KEYS, SKILL_FILE, Skill, with_header
from majordomus.providers.formats.markdown import scalar
from majordomus.providers.formats.skills import is_set
from majordomus.providers.loading import says_manual
from majordomus.providers.parts import MANUAL_KEY
from majordomus.providers.registry import PROVIDERS


def skill_files(tree: Tree, skills: list[Skill], providers: Iterable[str], ours: Ownership) -> Iterator[File]:
    enabled = frozenset(providers)
    claimed = {skill.home_in(folder): skill.name for skill in skills for folder in skill.folders}
    written: dict[str, str] = {}
    for skill in skills:
        taken = frozenset(folder for folder in FOLDERS if claimed.get(skill.home_in(folder), skill.name) != skill.name)
        fixed = _fixed_folders(tree, skill, ours) - taken
        allowed = allowed_agents(skill, manual=is_manual_anywhere(skill))
        for folder in choose_folders(enabled, allowed, fixed, taken):
            home = skill.home_in(folder)
            if (other := written.setdefault(home, skill.name)) != skill.name:
                raise Refusal(f"{SKILLS}/{skill.name}: it and {other} would both be {home}; change `called` in one")
            readers = readers_of([folder]) & enabled
            # An imported folder stays as its readers had it, until the layer's own keys say otherwise.
            is_as_found = folder in fixed and not skill.manual
            files = skill.files | {SKILL_FILE: _main_file(skill, frozenset() if is_as_found else readers, allowed)}
            if not is_as_found and is_manual_anywhere(skill):
                files |= _manual_files(skill, readers)
            for name, content in files.items():
                source = f"{SKILLS}/{skill.name}/{name if name in skill.files else SKILL_FILE}"
                yield File(f"{home}/{name}", content, source, executable=name in skill.executable)


def is_manual_anywhere(skill: Skill) -> bool:
    """Whether only a person may invoke the skill, by our `manual` key or by any agent's own switch."""
    switches = (one.skill_form.manual_file for one in PROVIDERS.values())
    by_file = (one.is_manual(skill.files[one.path]) for one in switches if one and one.path in skill.files)
    try:
        return any(by_file) or skill.manual or is_set(skill.header.get(MANUAL_KEY))
    except Refusal as problem:
        raise Refusal(f"the skill {skill.name}: {problem}") from None


def allowed_agents(skill: Skill, *, manual: bool) -> frozenset[str]:
    named = (one for one in PROVIDERS.values() if is_for(skill.providers, one.id))
    return frozenset(one.id for one in named if one.loading.skills.is_manual or not manual)


def _fixed_folders(tree: Tree, skill: Skill, ours: Ownership) -> frozenset[str]:
    """The folders that the skill names or was imported from, except those read by an agent that it is not for."""
    if unknown := [folder for folder in skill.folders if folder not in FOLDERS]:
        cause = f"folders: no agent reads {unknown[0]!a}"
        raise Refusal(f"{SKILLS}/{skill.name}/{SKILL_FILE}: {cause}; {suggestion(unknown[0], FOLDERS)}")
    imported = [folder for folder in FOLDERS if _is_imported(tree, f"{skill.home_in(folder)}/{SKILL_FILE}", ours)]
    allowed = allowed_agents(skill, manual=skill.manual)
    return frozenset(folder for folder in (*skill.folders, *imported) if readers_of([folder]) <= allowed)


def _is_imported(tree: Tree, path: str, ours: Ownership) -> bool:
    if ours.about(path, "adopted"):
        return True
    try:
        return os.path.exists(f"{tree.root}/{path}") and bool(ours.about(tree.resolve(path), "adopted"))
    except Refusal:
        return False  # A link that leads outside is an error only where we write through it.


def _main_file(skill: Skill, readers: frozenset[str], allowed: frozenset[str]) -> bytes:
    add, drop = [], [key for key in OWN_KEYS if key in skill.header]
    need_name = set(needing_a_name(readers))
    if need_name and not need_name & allowed and skill.header.get("name", skill.called) == skill.called:
        drop.append("name")  # That hides it from those who should not have it. The rest go by its folder's name.
    elif not skill.header.get("name"):
        add, drop = [f"name: {scalar(skill.called)}"], [*drop, "name"]
    if is_manual_anywhere(skill) and not says_manual(skill.header):
        add, drop = [*add, f"{MANUAL_KEY}: true"], [*drop, MANUAL_KEY]
    return with_header(skill.text, add=add, drop=drop).encode()


def _manual_files(skill: Skill, readers: frozenset[str]) -> dict[str, bytes]:
    switches = (PROVIDERS[name].skill_form.manual_file for name in readers)
    return {one.path: one.made_manual(skill.files.get(one.path, b"")) for one in switches if one}
