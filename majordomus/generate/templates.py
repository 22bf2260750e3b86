"""Our own templates. Each value is quoted here, once, for the language that it lands in."""

import functools
import json
import re
import shlex
from typing import Any

import jinja2

from majordomus.layer.sandbox import inert
from majordomus.resources import TEMPLATES
from majordomus.text import one_line


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def code_span(text: str) -> str:
    line = "; ".join(part.strip() for part in text.strip().splitlines())
    fence = "`" * (1 + max((len(run) for run in re.findall("`+", line)), default=0))
    return f"{fence} {line} {fence}" if len(fence) > 1 else f"`{line}`"


def prose(text: str) -> str:
    return str(inert(one_line(text, 500))).replace("<!--", "&lt;!--")


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        comment_start_string="{##",  # Bash's ${#name} would open a comment.
        auto_reload=False,
    )
    yaml_text = functools.partial(json.dumps, ensure_ascii=False)
    environment.filters.update(shell=shlex.quote, code=code_span, prose=prose, yaml=yaml_text)
    return environment
