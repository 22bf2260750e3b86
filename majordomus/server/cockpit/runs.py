"""The pages of runs, and of the evidence that they give."""

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities import evidence as promises
from majordomus.layer.paths import GUARANTEES, shown_path
from majordomus.server.pages import Pages


def add(pages: Pages) -> None:
    @pages.page("/cockpit/evidence", "Evidence")
    async def evidence(request: Request) -> HTMLResponse:
        """Each promise, and whether a recorded run proves it for this tree."""
        return await pages.show(
            request,
            "evidence",
            "Evidence",
            lambda call: {**promises.evidence(call), "guarantees_file": shown_path(call.checkout.root, GUARANTEES)},
            by_checkout=True,
        )
