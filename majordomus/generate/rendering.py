"""Rendering for `generate`. What was rendered last time is remembered, since Jinja2 is slow to load."""

import functools
import hashlib
import json
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from majordomus.files import read_text
from majordomus.generate.worker import Worker, forked_worker
from majordomus.git.checkout import Checkout, find_checkout
from majordomus.layer.prompts import reads_other_files
from majordomus.layer.reader import Reader
from majordomus.resources import TEMPLATES
from majordomus.state.cache import read_cache, write_cache
from majordomus.text import inert, one_line

if TYPE_CHECKING:
    import jinja2

_USUAL_TEMPLATES = ("envrc.sh.j2", "bootstrap.md.j2", "shim.sh.j2")
_worker: ContextVar[Worker | None] = ContextVar("worker", default=None)


class Renderer:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._checkout = reader, find_checkout(reader.root)
        self._used: dict[str, str] = {}

    @functools.cached_property
    def _known(self) -> dict[str, str]:
        return read_cache(self._checkout, "rendered") or {}

    def ours(self, template: str, **values: Any) -> str:
        return self._remembered("ours", _source(template), values, lambda: self._render(template, None, values))

    def theirs(self, name: str, source: str, values: Any, offset: int = 0) -> str:
        if reads_other_files(source):  # Not in the worker: this reader counts all that the layer reads.
            return _render_here(self._reader, name, source, values, offset)
        return self._remembered("theirs", source, values, lambda: self._render(name, source, values, offset))

    def finish(self) -> None:
        """Nothing more will be rendered. Remember what was."""
        if worker := _worker.get():
            worker.dismiss()
        if self._used != self._known:
            write_cache(self._checkout, "rendered", self._used)

    def _remembered(self, kind: str, source: str, values: Any, render_now: Callable[[], str]) -> str:
        key = hashlib.sha256(json.dumps([kind, source, values]).encode()).hexdigest()
        if key not in self._used:
            self._used[key] = self._known[key] if key in self._known else render_now()
        return self._used[key]

    def _render(self, name: str, source: str | None, values: Any, offset: int = 0) -> str:
        if (worker := _worker.get()) and (text := worker.ask(name, source, values, offset)) is not None:
            return text
        return _render_here(self._reader, name, source, values, offset)


@contextmanager
def jinja2_loading_aside(checkout: Checkout, *, is_likely: bool = False) -> Iterator[None]:
    """With nothing remembered, Jinja2 is sure to be needed. A worker loads it while we load everything else.

    With `is_likely`, the caller expects to render something new, whatever is remembered.
    """
    with ExitStack() as stack:
        if is_likely or read_cache(checkout, "rendered") is None:
            job = functools.partial(_render_here, Reader(checkout.root))
            with suppress(OSError):  # No process to spare.
                worker = stack.enter_context(forked_worker(_load_jinja2, job))
                stack.callback(_worker.reset, _worker.set(worker))
        yield


def _load_jinja2() -> None:
    from majordomus.layer.sandbox import warm_up

    for template in _USUAL_TEMPLATES:
        _environment().get_template(template)
    warm_up()


def _render_here(reader: Reader, name: str, source: str | None, values: Any, offset: int) -> str:
    """With no `source`, `name` is one of our templates."""
    if source is None:
        return render(name, **values)
    from majordomus.layer.sandbox import render_untrusted

    return render_untrusted(reader, name, source, values, offset)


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
