"""Skills: folders under `.ai/repo/skills/`, each with a SKILL.md."""

import os

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import SKILLS
from majordomus.layer.reader import Reader

SKILL_FILE = "SKILL.md"


class Skill(Struct, frozen=True):
    name: str
    files: dict[str, bytes]
    executable: frozenset[str]


def read_skill(reader: Reader, home: str, names: list[str]) -> Skill:
    """`names` are its files, from its folder `home`."""
    paths = {file: f"{home}/{file}" for file in names}
    reader.admit(paths.values())
    files = {file: reader.content(path) for file, path in paths.items()}
    if dangling := [file for file, content in files.items() if content is None]:
        raise Refusal(f"{reader.shown(home)}/{dangling[0]}: a link that leads nowhere; delete it")
    return _skill(reader, home, {file: content or b"" for file, content in files.items()})


def _skill(reader: Reader, home: str, files: dict[str, bytes]) -> Skill:
    main = reader.shown(f"{home}/{SKILL_FILE}")
    if SKILL_FILE not in files:
        reader.admit([f"{home}/{SKILL_FILE}"])
        raise Refusal(f"{main}: missing; every skill needs one, spelt in capitals")
    text = clean(decode(files[SKILL_FILE], main))
    if not Page(text, main).fields().get("description"):
        raise Refusal(f"{main}:1: no `description` in its front matter, so agents would skip it; add one")
    modes = {file: os.stat(reader.place(f"{home}/{file}")).st_mode for file in files}
    executable = frozenset(file for file, mode in modes.items() if mode & 0o100)
    return Skill(os.path.basename(home), files | {SKILL_FILE: text.encode()}, executable)


def load_skills(reader: Reader) -> list[Skill]:
    """What git ignores in a skill, such as its `.env` or `node_modules`, is not part of it."""
    homes = [f"{SKILLS}/{name}" for name in reader.folders_in(SKILLS)]
    return [read_skill(reader, home, reader.files_under(home, skip_ignored=True)) for home in homes]
