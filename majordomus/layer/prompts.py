"""Prompts: Jinja2 templates under `.ai/repo/prompts/`."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from majordomus.errors import Refusal, suggestion
from majordomus.layer.audience import providers_named
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, PROMPTS
from majordomus.layer.reader import Reader
from majordomus.text import one_line

COMMON_KEYS = ("description", "argument-hint")


class Use(NamedTuple):
    """Who gets a prompt as a slash command, and how."""

    called: str
    providers: list[str]
    manual: bool
    syntax: str  # The provider whose placeholders its text has, if those are not Claude Code's.
    is_variant: bool  # Another prompt may be called the same.


class Prompt(NamedTuple):
    name: str
    file: str
    page: Page
    is_template: bool

    def header(self, provider: str = "") -> dict[str, Any]:
        """The front matter of its slash command: the common keys, and those written `provider.key`."""
        values = self.page.fields()
        own = {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{provider}.")}
        return {key: values[key] for key in COMMON_KEYS if values.get(key)} | own

    def use(self) -> Use:
        values = self.page.fields()
        called = inner_path(values, "called", self.file)
        providers = providers_named(values.get("providers"), self.file)
        syntax = str(values.get("syntax") or "")
        return Use(called or self.name, providers, is_manual(values, self.file), syntax, bool(called))

    def may_use(self, name: str) -> bool:
        """Whether the template may need this value. Some are slow to find, and are left out if not."""
        return self.is_template and (name in _tags(self.page.body) or reads_other_files(self.page.body))

    def render(self, values: Mapping[str, Any], engine: Callable[[str, str, Mapping[str, Any], int], str]) -> str:
        """`engine` is given the file's name, its template, the values and the lines before the template."""
        body = self.page.body
        text = (engine(self.file, body, values, self.page.lines_before_body) if self.is_template else body).strip()
        # A leading slash runs a command, unless the author wrote it, and a leading ! runs a shell.
        authored_command = body.lstrip().startswith("/")
        return "\\" + text if text.startswith("!") or (text.startswith("/") and not authored_command) else text


def is_manual(header: Mapping[str, Any], file: str) -> bool:
    value = str(header.get("manual") or False).lower()
    if value not in ("true", "false"):
        raise Refusal(f"{file}: manual: '{one_line(value)}' is neither true nor false; write one of those")
    return value == "true"


def inner_path(header: Mapping[str, Any], key: str, file: str) -> str:
    """The value of a key that becomes part of a generated file's path."""
    path = str(header.get(key) or "").rstrip("/")
    if path and (not path.isprintable() or {"", ".", "..", ".git"} & set(path.lower().split("/"))):
        raise Refusal(f"{file}: {key}: '{one_line(path)}' is no plain relative path; write one with no `..` or `.git`")
    return path


def parse_prompt(relative: str, text: str, folder: str = PROMPTS) -> Prompt:
    page = Page(text, f"{folder}/{relative}")
    # Read with no YAML parser, whose import the wrapper would wait for.
    is_template = not re.search(r"(?mi)^template: *(false|no|off)\b", page.front)
    return Prompt(relative[: -len(".md")], page.name, page, is_template)


def reads_other_files(template: str) -> bool:
    return any(word in _tags(template) for word in ("include", "import", "extends"))


def _tags(template: str) -> str:
    return " ".join(re.findall(r"(?s)\{[{%].*?(?:[}%]\}|\Z)", template))


def load_prompts(reader: Reader) -> list[Prompt]:
    return [_read(reader, name) for name in reader.sources_under(PROMPTS, ".md")]


def find_prompt(reader: Reader, name: str) -> Prompt:
    files = {file[: -len(".md")]: file for file in reader.files_under(PROMPTS, ".md")}
    if name not in files:
        raise Refusal(f"{reader.shown(PROMPTS)}: no prompt is named '{one_line(name)}'; {suggestion(name, files)}")
    return _read(reader, files[name])


def _read(reader: Reader, relative: str) -> Prompt:
    return parse_prompt(relative, reader.text(f"{PROMPTS}/{relative}", LAYER) or "", reader.shown(PROMPTS))
