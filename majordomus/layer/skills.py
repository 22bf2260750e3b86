"""Skills: folders under `.ai/repo/skills/`, each with a SKILL.md."""

import os
import re
from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.layer.audience import providers_named
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, SKILLS
from majordomus.layer.prompts import inner_path, is_manual
from majordomus.layer.reader import Reader

SKILL_FILE = "SKILL.md"
OWN_KEYS = ("providers", "manual", "under", "called", "folders")  # No agent is given these.


class Skill(Struct, frozen=True):
    name: str
    files: dict[str, bytes]
    executable: frozenset[str]
    header: dict[str, Any]
    called: str  # The name of its folder among an agent's skills.
    providers: tuple[str, ...] = ()
    manual: bool = False
    under: str = ""  # The subfolder that it is for.
    folders: tuple[str, ...] = ()  # Agents' folders of skills that it has to be in.

    @property
    def text(self) -> str:
        return self.files[SKILL_FILE].decode()

    def home_in(self, folder: str) -> str:
        return os.path.join(self.under, folder, self.called)


def read_files(reader: Reader, home: str, names: list[str]) -> tuple[dict[str, bytes], frozenset[str]]:
    """The files `names` of the skill in `home`, and those of them that are executable."""
    paths = {file: f"{home}/{file}" for file in names}
    reader.admit(paths.values())
    found = {file: reader.content(path) for file, path in paths.items()}
    if dangling := [file for file, content in found.items() if content is None]:
        raise Refusal(f"{reader.shown(home)}/{dangling[0]}: a link that leads nowhere; delete it")
    files = {file: content or b"" for file, content in found.items()}
    main = reader.shown(f"{home}/{SKILL_FILE}")
    if SKILL_FILE not in files:
        reader.admit([f"{home}/{SKILL_FILE}"])
        raise Refusal(f"{main}: missing; every skill needs one, spelt in capitals")
    executable = frozenset(file for file, path in paths.items() if os.stat(reader.place(path)).st_mode & 0o100)
    return files | {SKILL_FILE: clean(decode(files[SKILL_FILE], main)).encode()}, executable


def parse_skill(name: str, files: dict[str, bytes], executable: frozenset[str], main: str) -> Skill:
    """`main` names its SKILL.md in messages."""
    header = Page(files[SKILL_FILE].decode(), main).fields()
    if not header.get("description"):
        raise Refusal(f"{main}:1: no `description` in its front matter, so agents would skip it; add one")
    called, under = inner_path(header, "called", main), inner_path(header, "under", main)
    if "/" in called:
        raise Refusal(f"{main}: called: a skill's name has no slash; put the folder in `under`")
    if under.partition("/")[0] == LAYER:
        raise Refusal(f"{main}: under: no agent looks for skills in {LAYER}/; name another folder")
    folders = header.get("folders") or []
    return Skill(
        name,
        files,
        executable,
        header,
        called or name,
        tuple(providers_named(header.get("providers"), main)),
        is_manual(header, main),
        under,
        tuple(map(str, folders if isinstance(folders, list) else [folders])),
    )


def with_header(text: str, *, add: Sequence[str] = (), drop: Sequence[str] = ()) -> str:
    """A SKILL.md with the lines `add` and without the keys `drop`. All else stays as it was written."""
    page = Page(text, SKILL_FILE)
    front = page.front
    for key in drop:
        front = re.sub(rf"""(?m)^["']?{key}["']? *:.*\n(?:\n*(?:[ \t\]]|- ).*\n)*""", "", front)
    front += "".join(f"{line}\n" for line in add)
    return text if front == page.front else f"---\n{front}---\n{page.body}"


def load_skills(reader: Reader) -> list[Skill]:
    """What git ignores in a skill, such as its `.env` or `node_modules`, is not part of it."""
    skills = []
    for name in reader.folders_in(SKILLS):
        home = f"{SKILLS}/{name}"
        files, executable = read_files(reader, home, reader.files_under(home, skip_ignored=True))
        skills.append(parse_skill(name, files, executable, reader.shown(f"{home}/{SKILL_FILE}")))
    return skills
