"""Importing skills."""

from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.places import SKILL_FOLDERS
from majordomus.guard.copying import private
from majordomus.layer.paths import LAYER, SKILLS
from majordomus.layer.skills import SKILL_FILE, Skill, read_skill


def import_skills(intake: Intake) -> None:
    skills = {skill.name: skill for skill in intake.layer.skills}
    seen = set()
    for folder in SKILL_FOLDERS:
        for name in _skill_names(intake, folder):
            try:
                home = intake.reader.tree.resolve(f"{folder}/{name}")
            except Refusal as reason:
                intake.leave(f"{folder}/{name}", reason, may_block=False)
                continue
            if home not in seen and not home.startswith(f"{LAYER}/") and not intake.is_ours(f"{home}/{SKILL_FILE}"):
                seen.add(home)
                _import_skill(intake, skills, name, home)


def _import_skill(intake: Intake, skills: dict[str, Skill], name: str, home: str) -> None:
    place, known = f"{SKILLS}/{name}", name in skills
    try:
        names = intake.reader.files_under(home)
        files = [intake.reader.tree.resolve(f"{home}/{file}") for file in names]
        if reasons := private(intake.reader.tree, files):
            raise Refusal(f"it has a file that may be private: {min(reasons.values())}")
        skill = replace(read_skill(intake.reader, home, names), name=name)
        for file, content in skill.files.items():
            intake.require_no_credential(f"{home}/{file}", content.decode(errors="replace"))
        if skills.setdefault(name, skill).files != skill.files:
            raise Refusal(f"differs from {place}, which has its name")
    except Refusal as reason:
        intake.leave(home, reason)
        return
    intake.reports.append(Report(home, "merged" if known else "copied", place))
    intake.carried += [(file, file) for file in files if file.startswith(f"{home}/")]
    if not known:
        intake.layer.skills.append(skill)
        intake.files |= {f"{place}/{file}": content for file, content in skill.files.items()}
        intake.origins |= {f"{place}/{file}": f"{home}/{file}" for file in skill.files}
        intake.executable |= {f"{place}/{file}" for file in skill.executable}


def _skill_names(intake: Intake, folder: str) -> list[str]:
    try:
        return intake.reader.folders_in(folder)
    except Refusal as reason:
        intake.leave(folder, reason, may_block=False)
        return []
