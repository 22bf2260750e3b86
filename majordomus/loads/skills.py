"""The skills and commands that an agent offers."""

from collections.abc import Iterator

from majordomus.layer.skills import SKILL_FILE
from majordomus.loads.files import Files
from majordomus.loads.instructions import folders_below
from majordomus.loads.loaded import Loaded, When
from majordomus.providers.loading import Loading, Start, within
from majordomus.providers.provider import Provider


def skills(files: Files, provider: Provider, start: Start) -> list[Loaded]:
    loading = provider.loading
    homes = (*provider.skills, *loading.borrowed_skills)
    near = start.chain[::-1] if loading.skills_from_chain else [start.folder]
    found: dict[object, Loaded] = {}
    for folder in (*near, *(folders_below(files, start, homes) if loading.skills_on_touch else ())):
        paths = [] if folder in near else [f"{folder}/**"]
        for home in (within(folder, one) for one in homes):
            for name in files.under(home, SKILL_FILE.lower()):
                if name.partition("/")[2] == SKILL_FILE and (skill := _skill(files, loading, f"{home}/{name}", paths)):
                    found.setdefault((skill.name, *paths) if loading.merges_skills else files.real(skill.path), skill)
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


def _skill(files: Files, loading: Loading, path: str, paths: list[str]) -> Loaded | None:
    if not (page := files.parsed(path)):
        return None
    home = path.rpartition("/")[0]
    is_manual = loading.is_manual_skill and loading.is_manual_skill(
        dict(page.header), lambda name: files.text(f"{home}/{name}")
    )
    when: When = "manual" if is_manual else "on request"
    return Loaded("skill", str(page.header.get("name") or home.rpartition("/")[2]), path, page.body, when, paths)
