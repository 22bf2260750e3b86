"""The manual, from the Markdown that ships in the package."""

import itertools
import re
from pathlib import Path
from typing import NamedTuple

from fastapi import HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse, Response

from majordomus.resources import DOCS
from majordomus.server.pages import Pages


class _Heading(NamedTuple):
    tag: str
    text: str
    anchor: str


def _rendered(text: str) -> tuple[str, list[_Heading]]:
    """Headings get the anchors that GitHub gives them, since the pages link to those."""
    from markdown_it import MarkdownIt  # Most servers never show the manual.

    markdown, headings = MarkdownIt("js-default"), []
    tokens = markdown.parse(text)
    for token, following in itertools.pairwise(tokens):
        if token.type == "heading_open":
            title = following.content.replace("`", "")
            headings.append(_Heading(token.tag, title, re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")))
            token.attrSet("id", headings[-1].anchor)
        if style := token.attrs.pop("style", None):  # A column's alignment, in a form that our pages forbid.
            token.attrSet("class", str(style).replace("text-align:", "to-"))
    html = markdown.renderer.render(tokens, markdown.options, {})
    # A path in a table may be broken after a slash, so that the table fits.
    return re.sub(r"<td.*</td>", lambda cell: re.sub(r"(?<=\w/)(?=[\w.])(?![^<]*>)", "<wbr>", cell[0]), html), headings


def add_manual(pages: Pages) -> None:
    files = {path.name: path for path in Path(DOCS).iterdir() if path.is_file()}

    def page(request: Request, name: str) -> HTMLResponse:
        text = re.sub(r"(?m)^<!--.*-->\n", "", files[name].read_text(encoding="utf-8"))
        html, headings = _rendered(text)
        html = re.sub(r'(href|src)="(?=[\w-]+\.\w+["#])', rf'\1="{request.scope["root_path"]}/manual/', html)
        sections = [heading for heading in headings if heading.tag == "h2"]
        return pages.render(request, "manual", {"title": headings[0].text, "html": html, "sections": sections})

    @pages.page("/manual", "Manual")
    async def contents(request: Request) -> HTMLResponse:
        """How everything works."""
        return page(request, "README.md")

    @pages.page("/manual/{name}")
    async def chapter(request: Request, name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return page(request, name) if name.endswith(".md") else FileResponse(files[name])
