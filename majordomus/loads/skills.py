"""The skills and commands that an agent offers."""

import os
from collections.abc import Iterator

from majordomus.layer.skills import SKILL_FILE
from majordomus.loads.files import Files
from majordomus.loads.instructions import folders_below
from majordomus.loads.loaded import Loaded
from majordomus.providers.loading import SkillSearch, Start, within
from majordomus.providers.provider import Provider


def skills(files: Files, provider: Provider, start: Start) -> list[Loaded]:
    search = provider.loading.skills
    homes = (*provider.skills, *search.borrowed_folders)
    near = start.chain[::-1] if search.from_chain else [start.folder]
    found: dict[object, Loaded] = {}
    for folder in (*near, *(folders_below(files, start, homes) if search.on_touch else ())):
        paths = [] if folder in near else [f"{folder}/**"]
        for path in (path for home in homes for path in _skill_files(files, search, within(folder, home))):
            if skill := _skill(files, search, path, paths):
                found.setdefault((skill.name, *paths) if search.merges else files.real(path), skill)
    return list(found.values())


def commands(files: Files, provider: Provider, start: Start) -> Iterator[Loaded]:
    """A person calls these. `text` is the whole file, in the provider's own format."""
    if not (form := provider.commands):
        return
    for folder in start.chain if provider.loading.commands_from_chain else [start.folder]:
        home, suffix = (
            within(folder, form.borrowed_folder or form.folder),
            ".md" if form.borrowed_folder else form.suffix,
        )
        for name in files.under(home, suffix):
            if (text := files.text(path := f"{home}/{name}")) is not None:
                yield Loaded("command", name[: -len(suffix)], path, text, "manual")


def _skill_files(files: Files, search: SkillSearch, home: str) -> Iterator[str]:
    for name in files.under(home, SKILL_FILE.lower()):
        if name.endswith(f"/{SKILL_FILE}") and (search.at_any_depth or name.count("/") == 1):
            yield f"{home}/{name}"


def _skill(files: Files, search: SkillSearch, path: str, paths: list[str]) -> Loaded | None:
    page, home = files.parsed(path), os.path.dirname(path)
    if not page or not all(map(page.header.get, search.needs)):
        return None
    is_manual = search.is_manual and search.is_manual(page.header, lambda name: files.text(f"{home}/{name}"))
    name = (not search.named_by_folder and page.header.get("name")) or os.path.basename(home)
    return Loaded("skill", str(name), path, page.body, "manual" if is_manual else "on request", paths)
