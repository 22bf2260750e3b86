"""Importing rules, commands and skills."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from majordomus.errors import Refusal
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.outputs import command_path, rule_path
from majordomus.globs import anywhere, expand_braces, split_list
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, PROMPTS, RULES, SKILLS, confined, read_source
from majordomus.layer.prompts import COMMON_KEYS, Prompt
from majordomus.layer.rules import parse_rule
from majordomus.layer.skills import SKILL_FILE, Skill, read_skill, skill_names
from majordomus.providers import PROVIDERS, Provider
from majordomus.providers.base import header_lines, markdown


@dataclass
class Draft:
    """A rule or prompt of the layer, which the originals that say the same are merged into."""

    name: str
    header: dict[str, Any]
    body: str
    is_new: bool = True

    def absorb(self, header: dict[str, Any], prefix: str) -> bool:
        """Add what it lacks. A file that is in the layer already is not rewritten, and may fall short."""
        lacking = {key: value for key, value in header.items() if self.header.get(key) != value}
        if self.is_new:
            self.header |= {prefix + key if key in self.header else key: value for key, value in lacking.items()}
        return self.is_new or all(self.header.get(prefix + key) == value for key, value in lacking.items())

    def text(self) -> str:
        header = {key: value for key, value in self.header.items() if value not in ("", [], False)}
        # Without front matter of its own, a body that opens with a rule would be taken for some.
        lines = header_lines(header) or ([""] if self.body.lstrip().startswith("---") else [])
        return markdown(lines, "", self.body)


def import_rules(intake: Intake) -> None:
    drafts = {}
    for rule in intake.layer.rules:
        header, _ = _parts(read_source(intake.root, rule.file) or "", rule.file)
        drafts[_rule_key(rule.text, rule.paths, rule.header.on_request)] = Draft(rule.name, header, rule.text, False)
    names = {name.casefold() for rule in intake.layer.rules for name in (rule.name, rule.id)}
    originals = [
        (provider, path, name)
        for provider in PROVIDERS.values()
        for path, name in intake.originals(provider.rules_folder, provider.rule_suffix, provider.older_rule_files)
    ]
    for provider, path, name in originals:
        try:
            header, body = _parts(read_source(intake.root, path) or "", path)
            listed, on_request = ([], False) if path in provider.older_rule_files else provider.read_rule_header(header)
            paths = [
                one for item in (listed if isinstance(listed, list) else [listed]) for one in split_list(str(item))
            ]
            key = _rule_key(body, paths, on_request)
        except Refusal as reason:
            intake.leave(path, reason)
            continue
        known = key in drafts
        if not known:
            free = next(one for one in _names(name, provider) if one.casefold() not in names)
            names.add(free.casefold())
            drafts[key] = Draft(free, {"paths": paths, "on_request": on_request}, body)
        extras = {
            key if key == "description" and isinstance(value, str) else f"x-{key}": value
            for key, value in header.items()
            if value
        }
        holds_all = drafts[key].absorb(extras, f"x-{provider.id}-")
        output = rule_path(provider, drafts[key].name)
        _report(intake, path, output, f"{RULES}/{drafts[key].name}.md", known, holds_all)
    for draft in drafts.values():
        if draft.is_new:
            intake.files[f"{RULES}/{draft.name}.md"] = draft.text().encode()
            intake.layer.rules.append(parse_rule(f"{draft.name}.md", draft.text()))
    intake.layer.rules.sort(key=lambda rule: rule.file)


def import_commands(intake: Intake) -> None:
    drafts = {
        prompt.name: Draft(prompt.name, prompt.page.header().as_type(dict[str, Any]), prompt.page.body, False)
        for prompt in intake.layer.prompts
    }
    for provider in PROVIDERS.values():
        for path, name in intake.originals(provider.commands_folder, provider.command_suffix):
            try:
                header, body = _parts(provider.read_command(read_source(intake.root, path) or ""), path)
            except Refusal as reason:
                intake.leave(path, reason)
                continue
            known, place = name in drafts, f"{PROMPTS}/{name}.md"
            draft = drafts.setdefault(name, Draft(name, {"template": "false"}, body))
            if draft.body.strip() != body.strip():
                intake.leave(path, f"differs from {place}, which has its name")
                continue
            own = {key if key in COMMON_KEYS else f"{provider.id}.{key}": value for key, value in header.items()}
            _report(intake, path, command_path(provider, name), place, known, draft.absorb(own, f"{provider.id}."))
    for draft in drafts.values():
        if draft.is_new:
            intake.files[f"{PROMPTS}/{draft.name}.md"] = draft.text().encode()
            intake.layer.prompts.append(Prompt(f"{draft.name}.md", draft.text()))


def import_skills(intake: Intake) -> None:
    skills = {skill.name: skill for skill in intake.layer.skills}
    folders = [folder for one in PROVIDERS.values() for folder in (one.skills_folder, *one.other_skills_folders)]
    seen = set()
    for folder in dict.fromkeys(folders):
        for name in _skill_names(intake, folder):
            try:
                home = confined(intake.root, f"{folder}/{name}")
            except Refusal as reason:
                intake.leave(f"{folder}/{name}", reason, may_block=False)
                continue
            if home not in seen and not home.startswith(f"{LAYER}/") and not intake.is_ours(f"{home}/{SKILL_FILE}"):
                seen.add(home)
                _import_skill(intake, skills, folder, name, home)


def _import_skill(intake: Intake, skills: dict[str, Skill], folder: str, name: str, home: str) -> None:
    place, known = f"{SKILLS}/{name}", name in skills
    try:
        skill = read_skill(intake.root, folder, name)
        files = [confined(intake.root, f"{home}/{file}") for file in skill.files]
        if intake.private(files):
            raise Refusal("git ignores a file of it, so it may be private")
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
        intake.executable |= {f"{place}/{file}" for file in skill.executable}


def _skill_names(intake: Intake, folder: str) -> list[str]:
    try:
        return skill_names(intake.root, folder)
    except Refusal as reason:
        intake.leave(folder, reason, may_block=False)
        return []


def _report(intake: Intake, path: str, output: str, place: str, known: bool, holds_all: bool) -> None:
    if holds_all:
        intake.reports.append(Report(path, "merged" if known else "copied", place))
        intake.carried.append((path, output))
    else:
        intake.leave(path, f"has front matter that {place} lacks", may_block=False)
        intake.lines.add(("kept", path, output))


def _parts(text: str, path: str) -> tuple[dict[str, Any], str]:
    page = Page(text, path)
    header, body = page.header().as_type(dict[str, Any]), page.body.strip("\n").rstrip()
    if odd := [key for key in header if not re.fullmatch(r"[\w.-]+", key)]:
        raise Refusal(f"its front matter has the odd key {odd[0]!a}")
    if not body and not path.startswith(f"{LAYER}/"):
        raise Refusal("it is empty")
    return header, body


def _rule_key(body: str, paths: Iterable[str], on_request: bool) -> tuple[str, frozenset[str], bool]:
    patterns = frozenset(anywhere(one) for path in paths for one in expand_braces(path))
    return "\n".join(line.rstrip() for line in body.strip().split("\n")), patterns, on_request


def _names(name: str, provider: Provider) -> Iterable[str]:
    yield name
    yield f"{name}-{provider.id}"
    yield from (f"{name}-{provider.id}-{number}" for number in range(2, 100_000))
