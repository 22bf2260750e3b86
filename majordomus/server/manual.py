"""The manual, from the Markdown that ships in the package."""

import re
from pathlib import Path

from fastapi import HTTPException, Request
from fastapi.responses import FileResponse, HTMLResponse, Response
from markdown_it import MarkdownIt

from majordomus.resources import DOCS
from majordomus.server.pages import Pages


def add_manual(pages: Pages) -> None:
    files = {path.name: path for path in Path(DOCS).iterdir() if path.is_file()}

    def page(request: Request, name: str) -> HTMLResponse:
        text = files[name].read_text(encoding="utf-8")
        html = MarkdownIt("js-default").render(re.sub(r"(?m)^<!--.*-->\n", "", text))
        html = re.sub(r'(href|src)="(?=[\w-]+\.\w+["#])', rf'\1="{request.scope["root_path"]}/manual/', html)
        return pages.render(request, "manual", {"title": "Manual", "html": html})

    @pages.page("/manual", "Manual")
    async def contents(request: Request) -> HTMLResponse:
        """How everything works."""
        return page(request, "README.md")

    @pages.page("/manual/{name}")
    async def chapter(request: Request, name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return page(request, name) if name.endswith(".md") else FileResponse(files[name])
