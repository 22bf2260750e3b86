"""Rendering the layer's templates, which nobody may have reviewed.

Jinja2's sandbox keeps a template away from Python. A child process with limits bounds its time and memory.
"""

import os
import re
import resource
import signal
from collections.abc import Mapping
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE
from majordomus.layer.paths import LAYER
from majordomus.layer.reader import Reader
from majordomus.text import inert, one_line

CPU_SECONDS = 1
MOST_MEMORY = 256 * MEGABYTE
MOST_BYTES = 100_000  # A prompt is one argument, and Linux refuses one over 128 KiB.
_INCLUDES = ".ai/repo/"
_NAMED_VALUE, _MOST_NAMED_VALUES = r"(?<!\{)\{\{ ?\w{1,60}(?:\.\w{1,60}){0,3} ?\}\}", 50


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*"})

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        # macOS enforces no memory limit, and repetition is the quick way to fill memory.
        for repeated, times in ((left, right), (right, left)):
            if hasattr(repeated, "__len__") and isinstance(times, int) and len(repeated) * times > MOST_BYTES:
                raise MemoryError
        return super().call_binop(context, operator, left, right)

    def getattr(self, obj: Any, attribute: str) -> Any:
        # `commands.update` is the policy's command, not the dictionary's method.
        return obj[attribute] if isinstance(obj, dict) and attribute in obj else super().getattr(obj, attribute)


def _as_text(value: object) -> object:
    return value if isinstance(value, jinja2.Undefined) else inert("" if value is None else str(value))


def _environment(loader: jinja2.BaseLoader | None = None) -> _Sandbox:
    return _Sandbox(
        loader=loader, undefined=jinja2.StrictUndefined, finalize=_as_text, trim_blocks=True, lstrip_blocks=True
    )


def warm_up() -> None:
    """Render something, so that each child inherits the lexer and whatever else Jinja2 builds at first use."""
    _environment().from_string("{% if a.b %}{{ a.b | join }}{% endif %}").render(a={"b": ["c"]})


def render_untrusted(reader: Reader, name: str, source: str, values: Mapping[str, Any], offset: int = 0) -> str:
    """`offset` is the number of lines in the file before `source`."""
    if not _has_tags(source):
        return _within_size(name, source)
    if only_names_values(source):
        return _render(reader, name, source, values, offset)
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            with open(writing, "wb") as pipe:
                try:
                    _limit_memory()
                    reply = "+" + _render(reader, name, source, values, offset)
                except Refusal as refusal:
                    reply = f"-{refusal}"
                pipe.write(reply.encode(errors="replace"))
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading, "rb") as answer:
        reply = answer.read().decode(errors="replace")
    if os.waitpid(child, 0)[1] or not reply:
        raise Refusal(f"{name}: still rendering after {CPU_SECONDS} s; look for a loop that does not end")
    if reply[0] == "-":
        raise Refusal(reply[1:])
    return reply[1:]


def only_names_values(source: str) -> bool:
    """Such a template can neither loop nor grow, so it needs no child process."""
    return len(source) <= MOST_BYTES and not _has_tags(re.sub(_NAMED_VALUE, " ", source, count=_MOST_NAMED_VALUES))


def _has_tags(source: str) -> bool:
    return any(opening in source for opening in ("{{", "{%", "{#"))


def _render(reader: Reader, name: str, source: str, values: Mapping[str, Any], offset: int) -> str:
    includes = reader.shown(_INCLUDES)

    def load(wanted: str) -> tuple[str, str, None] | None:
        if wanted == name:
            return source, name, None
        text = reader.text(_INCLUDES + wanted, LAYER)
        return None if text is None else (text, includes + wanted, None)

    environment = _environment(jinja2.FunctionLoader(load))
    text = ""
    try:
        for chunk in environment.get_template(name).generate(values):
            text += chunk
            if len(text) > MOST_BYTES:
                break
    except Exception as error:
        file, line = _place(error, name, includes)
        if file == name:
            line += offset
        raise Refusal(f"{file}:{line}: {_cause(error, includes)}") from None
    return _within_size(name, text)


def _limit_memory() -> None:
    try:
        with open("/proc/self/statm", "rb") as sizes:
            limit = int(sizes.read().split()[0]) * resource.getpagesize() + MOST_MEMORY
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    except (ValueError, OSError):
        pass  # A lower limit is in force already, or this is macOS, which enforces none.


def _within_size(name: str, text: str) -> str:
    if len(text.encode(errors="replace")) > MOST_BYTES:
        raise Refusal(f"{name}: renders to more than the limit of {MOST_BYTES:,} bytes; shorten it")
    return text


def _place(error: Exception, name: str, includes: str) -> tuple[str, int]:
    if isinstance(error, jinja2.TemplateSyntaxError):
        return error.filename or name, error.lineno
    place, trace = (name, 1), error.__traceback__
    while trace:
        if (file := trace.tb_frame.f_code.co_filename).startswith(includes):
            place = file, trace.tb_lineno
        trace = trace.tb_next
    return place


def _cause(error: Exception, includes: str) -> str:
    if isinstance(error, MemoryError | RecursionError):
        return "the template grows without bound; mend it"
    if isinstance(error, jinja2.TemplateNotFound):
        return f"no file {includes}{one_line(str(error.name))}; includes are named from {includes}"
    if isinstance(error, jinja2.UndefinedError):
        missing = re.sub(r"^'dict object' has no attribute ('.*')$", r"\1 is undefined", str(error))
        return f"{one_line(missing)}; the manual's prompts page lists the values"
    return one_line(str(error)) if isinstance(error, Refusal) else f"{one_line(str(error))}; mend the template"
