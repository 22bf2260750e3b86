"""Rendering for `generate`. What was rendered last time is remembered, since loading Jinja2 takes 3 P."""

import functools
import hashlib
import json
import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from majordomus.files import read_text
from majordomus.git.checkout import find_checkout
from majordomus.layer.prompts import reads_other_files
from majordomus.layer.reader import Reader
from majordomus.resources import TEMPLATES
from majordomus.state.cache import read_cache, write_cache
from majordomus.text import inert, one_line

if TYPE_CHECKING:
    import jinja2


class Renderer:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._checkout = reader, find_checkout(reader.root)
        self._used: dict[str, str] = {}

    @functools.cached_property
    def _known(self) -> dict[str, str]:
        return read_cache(self._checkout, "rendered") or {}

    def ours(self, template: str, **values: Any) -> str:
        return self._remembered("ours", _source(template), values, lambda: render(template, **values))

    def theirs(self, name: str, source: str, values: Any, offset: int = 0) -> str:
        def in_sandbox() -> str:
            from majordomus.layer.sandbox import render_untrusted

            return render_untrusted(self._reader, name, source, values, offset)

        return in_sandbox() if reads_other_files(source) else self._remembered("theirs", source, values, in_sandbox)

    def remember(self) -> None:
        if self._used != self._known:
            write_cache(self._checkout, "rendered", self._used)

    def _remembered(self, kind: str, source: str, values: Any, render_now: Callable[[], str]) -> str:
        key = hashlib.sha256(json.dumps([kind, source, values]).encode()).hexdigest()
        if key not in self._used:
            self._used[key] = self._known[key] if key in self._known else render_now()
        return self._used[key]


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def code_span(text: str) -> str:
    line = "; ".join(part.strip() for part in text.strip().splitlines())
    fence = "`" * (1 + max((len(run) for run in re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if len(fence) > 1 else f"`{line}`"


def prose(text: str) -> str:
    return inert(one_line(text, 500)).replace("<!--", "&lt;!--")


@functools.cache
def _source(template: str) -> str:
    return read_text(f"{TEMPLATES}/{template}") or ""


@functools.cache
def _environment() -> "jinja2.Environment":
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        comment_start_string="{##",  # Bash's ${#name} would open a comment.
        auto_reload=False,
    )
    # Each value is quoted by one of these, once, for the language that it lands in.
    yaml_text = functools.partial(json.dumps, ensure_ascii=False)
    environment.filters.update(shell=shlex.quote, code=code_span, prose=prose, yaml=yaml_text)
    return environment
