"""Rules: Markdown files under `.ai/repo/rules/`."""

import functools
import graphlib
from contextlib import suppress
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, ValidationError, convert, field

from majordomus.errors import Refusal, suggestion
from majordomus.globs import covers_anywhere, split_list
from majordomus.layer.audience import is_for, providers_named
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import RULES
from majordomus.layer.reader import Reader
from majordomus.text import one_line

Word = Annotated[str, Meta(pattern=r"^[^\s@]+$", description="one word with no @")]


class RuleHeader(Struct, kw_only=True):
    id: Word = ""
    version: Word = "1"
    kind: str = "rule"
    title: str = ""
    description: str = ""
    statement: str = ""
    status: Literal["active", "draft", "deprecated"] = "active"
    severity: Literal["blocking", "advisory"] = field(default="advisory", name="class")
    paths: list[str] = []
    on_request: bool = False
    manual: bool = False
    providers: list[str] = []
    depends_on: list[str] = []
    tags: list[str] = []
    check: str = ""
    tests: list[str] = []
    extension: dict[str, Any] = field(default={}, name="x-majordomus")


class Rule(Struct, frozen=True, dict=True):
    name: str  # Its path under the rules folder, less the suffix.
    file: str
    header: RuleHeader
    body: str

    @property
    def id(self) -> str:
        return self.header.id or self.name

    @functools.cached_property
    def paths(self) -> list[str]:
        return [one_line(path, 1000) for listed in self.header.paths for path in split_list(listed)]

    @property
    def tests(self) -> list[str]:
        more = self.header.extension.get("tests") or []
        return [*self.header.tests, *map(str, more if isinstance(more, list) else [more])]

    @functools.cached_property
    def text(self) -> str:
        """What an agent is given."""
        statement = self.header.statement.strip()
        parts = [statement if statement not in self.body else "", self.body]
        text = "\n\n".join(filter(None, parts)) or self.header.description.strip()
        titled = self.header.title and not text.startswith("#")
        return f"# {one_line(self.header.title)}\n\n{text}".strip() if titled else text

    @property
    def summary(self) -> str:
        first_line = self.text.partition("\n")[0].lstrip("# ")
        return one_line(self.header.description or self.header.title or first_line, 120)

    @property
    def is_active(self) -> bool:
        return self.header.status == "active"

    @property
    def is_always_on(self) -> bool:
        return self.applies == "always"

    @functools.cached_property
    def applies(self) -> Literal["always", "by path", "on request", "manual"]:
        if self.header.manual:
            return "manual"
        return "by path" if self.paths else "on request" if self.header.on_request else "always"

    def is_given_to(self, provider: str) -> bool:
        return self.is_active and bool(self.text) and is_for(self.header.providers, provider)

    def applies_to(self, path: str) -> bool:
        return self.is_always_on or covers_anywhere(self.paths, path)


def parse_rule(relative: str, text: str, folder: str = RULES) -> Rule:
    page = Page(text, f"{folder}/{relative}")
    header = _header_of(page) if page.front.strip() else RuleHeader()
    header.providers = providers_named(",".join(header.providers), page.name)
    return Rule(relative[: -len(".md")], page.name, header, page.body.strip("\n").rstrip())


def _header_of(page: Page) -> RuleHeader:
    """The rule's front matter. The slow YAML parser is used only if it is not flat, or to locate an error."""
    flat = page.flat_fields()
    if flat and all(key in RuleHeader.__struct_encode_fields__ or key.startswith("x-") for key in flat):
        with suppress(ValidationError):
            return convert(flat, RuleHeader)
    return page.header().as_type(RuleHeader)


def load_rules(reader: Reader) -> list[Rule]:
    names = reader.sources_under(RULES, ".md")
    rules = [parse_rule(name, reader.text(f"{RULES}/{name}") or "", reader.shown(RULES)) for name in names]
    check_rules(rules)
    return rules


def sound_rules(reader: Reader) -> tuple[list[Rule], list[str]]:
    """Those that can be read, and what is wrong with the others."""
    rules, problems = [], []
    for name in reader.files_under(RULES, ".md"):
        try:
            rules.append(parse_rule(name, reader.text(f"{RULES}/{name}") or "", reader.shown(RULES)))
        except Refusal as problem:
            problems.append(str(problem))
    return rules, problems


def check_rules(rules: list[Rule]) -> None:
    by_id: dict[str, Rule] = {}
    for rule in rules:
        if (first := by_id.setdefault(rule.id, rule)) is not rule:
            raise Refusal(f"{rule.file}: the id '{rule.id}' is also that of {first.file}; change one")
    needs = {rule.file: [_dependency(rule, name, by_id).file for name in rule.header.depends_on] for rule in rules}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as cycle:
        files = " -> ".join(reversed(cycle.args[1]))
        raise Refusal(f"{files}: these rules depend on each other; take out one depends_on") from None


def find_rule(by_id: dict[str, Rule], reference: str) -> Rule:
    """`reference` is an id, or `id@version`."""
    name, version = (reference, "") if reference in by_id or "@" not in reference[1:] else reference.rsplit("@", 1)
    if not (rule := by_id.get(name)):
        raise Refusal(f"no rule has the id '{one_line(name)}'; {suggestion(name, by_id)}")
    if version and version != rule.header.version:
        raise Refusal(f"{rule.file} is at version {rule.header.version}, not {one_line(version)}; name that one")
    return rule


def _dependency(rule: Rule, reference: str, by_id: dict[str, Rule]) -> Rule:
    try:
        return find_rule(by_id, reference)
    except Refusal as missing:
        raise Refusal(f"{rule.file}: depends_on: {missing}") from None
