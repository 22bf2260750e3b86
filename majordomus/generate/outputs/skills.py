"""The layer's skills, copied to where providers read them."""

from collections.abc import Iterator

from majordomus.generate.artifacts import File
from majordomus.layer.paths import SKILLS
from majordomus.layer.skills import Skill


def skill_files(folder: str, skills: list[Skill]) -> Iterator[File]:
    for skill in skills:
        for name, content in skill.files.items():
            source = f"{SKILLS}/{skill.name}/{name}"
            yield File(f"{folder}/{skill.name}/{name}", content, source, executable=name in skill.executable)
