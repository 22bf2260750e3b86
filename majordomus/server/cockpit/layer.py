"""The pages of the layer: its rules, and its health."""

import json

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import layer
from majordomus.layer.paths import RULES, shown_path
from majordomus.server.pages import Pages


def add(pages: Pages) -> None:
    @pages.page("/cockpit/rules", "Rules")
    async def rules(request: Request) -> HTMLResponse:
        """The rules that agents are given."""
        return await pages.show(
            request,
            "rules",
            "Rules",
            lambda call: {**layer.rules(call, forgiving=True), "rules_folder": shown_path(call.checkout.root, RULES)},
            by_checkout=True,
        )

    @pages.page("/cockpit/rules/{name:path}")
    async def rule(request: Request, name: str) -> HTMLResponse:
        return await pages.show(
            request,
            "rule",
            "Rule",
            lambda call: {"rule": layer.rule(call, name, forgiving=True), "title": name},
            by_checkout=True,
        )

    @pages.page("/cockpit/health", "Health")
    async def health(request: Request) -> HTMLResponse:
        """What `majordomus doctor` finds in the repository."""
        arguments = ("doctor", "--repository-only", "--format", "json")
        return await pages.show(
            request,
            "health",
            "Health",
            lambda call: json.loads(pages.served.command(call.folder, *arguments)),
            by_checkout=True,
        )
