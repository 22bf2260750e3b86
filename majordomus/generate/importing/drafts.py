"""A rule or prompt on its way into the layer."""

import re
from dataclasses import dataclass
from typing import Any

from majordomus.errors import Refusal
from majordomus.generate.importing.names import providers_line
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER
from majordomus.providers.formats.markdown import header_lines, markdown

_KEY = re.compile(r"[\w.-]+")


@dataclass
class Draft:
    """A rule or prompt of the layer, which the originals that say the same are merged into."""

    name: str
    header: dict[str, Any]
    body: str
    is_new: bool = True

    def absorb(self, header: dict[str, Any], prefix: str) -> bool:
        """Add the keys that it lacks, and say whether it now has all. A file already in the layer stays as it is."""
        lacking = {key: value for key, value in header.items() if self.header.get(key) != value}
        if self.is_new:
            self.header |= {prefix + key if key in self.header else key: value for key, value in lacking.items()}
        return self.is_new or all(self.header.get(prefix + key) == value for key, value in lacking.items())

    def text(self) -> str:
        header = {key: value for key, value in self.header.items() if value not in ("", [], False)}
        providers = header.pop("providers", [])
        lines = header_lines(header) + ([providers_line(providers)] if providers else [])
        if not lines and self.body.lstrip().startswith("---"):
            lines = [""]  # Without an empty front matter before it, such a body would be read as one.
        return markdown(lines, "", self.body)


def parts(text: str, path: str) -> tuple[dict[str, Any], str]:
    page = Page(text, path)
    header, body = page.fields(), page.body.strip("\n").rstrip()
    if odd := [key for key in header if not _KEY.fullmatch(key)]:
        raise Refusal(f"its front matter has the odd key {odd[0]!a}")
    if not body and not path.startswith(f"{LAYER}/"):
        raise Refusal("it is empty")
    return header, body
