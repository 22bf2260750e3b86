"""Skills: folders under `.ai/repo/skills/`, each with a SKILL.md."""

import os

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.files import clean, decode, read_bytes
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import SKILLS, confined, files_under

SKILL_FILE = "SKILL.md"


class Skill(Struct, frozen=True):
    name: str
    files: dict[str, bytes]
    executable: frozenset[str]


def skill_names(root: str, folder: str) -> list[str]:
    path = f"{root}/{confined(root, folder)}"
    names = os.listdir(path) if os.path.isdir(path) else []
    return sorted(name for name in names if not name.startswith(".") and os.path.isdir(f"{path}/{name}"))


def read_skill(root: str, folder: str, name: str) -> Skill:
    home = f"{folder}/{name}"
    places = {file: f"{root}/{confined(root, f'{home}/{file}')}" for file in files_under(root, home)}
    files = {file: read_bytes(place, name=f"{home}/{file}") or b"" for file, place in places.items()}
    main = f"{home}/{SKILL_FILE}"
    if SKILL_FILE not in files:
        raise Refusal(f"{main}: missing; every skill needs one, spelt in capitals")
    text = clean(decode(files[SKILL_FILE], main))
    if not Page(text, main).fields().get("description"):
        raise Refusal(f"{main}:1: no `description` in its front matter, so agents would skip it; add one")
    executable = frozenset(file for file, place in places.items() if os.stat(place).st_mode & 0o100)
    return Skill(name, files | {SKILL_FILE: text.encode()}, executable)


def load_skills(root: str) -> list[Skill]:
    return [read_skill(root, SKILLS, name) for name in skill_names(root, SKILLS)]
