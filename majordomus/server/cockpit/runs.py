"""The pages of runs, and of the evidence that they give."""

from collections import Counter
from typing import Any, get_args

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities.call import Call
from majordomus.errors import Refusal
from majordomus.layer.paths import GUARANTEES, shown_path
from majordomus.layer.reader import Reader
from majordomus.layer.rules import sound_rules
from majordomus.runs import records
from majordomus.runs.evidence import Proof, verdicts
from majordomus.server.pages import Pages
from majordomus.state.browsing import Paging
from majordomus.views.run_json import run_json
from majordomus.views.run_text import ending_text, last_lines
from majordomus.workspace import age

_ON_A_PAGE, _LAST_LINES = 50, 12
_WORST_FIRST = ("failing", "dangling", "stale", "not_run", "proven")


def add(pages: Pages) -> None:
    @pages.page("/cockpit/runs", "Runs")
    async def runs(request: Request, state: str = "", page: int = 1) -> HTMLResponse:
        """Each run of the repository's commands, with its output."""
        return await pages.show(request, "runs", "Runs", lambda call: _runs(call, state, page))

    @pages.page("/cockpit/runs/{number:int}")
    async def run(request: Request, number: int) -> HTMLResponse:
        return await pages.show(request, "run", f"Run {number}", lambda call: _run(call, number))

    @pages.page("/cockpit/evidence", "Evidence")
    async def evidence(request: Request) -> HTMLResponse:
        """Each promise, and whether a recorded run proves it for this tree."""
        return await pages.show(request, "evidence", "Evidence", _evidence, by_checkout=True)


def _runs(call: Call, state: str, number: int) -> dict[str, Any]:
    states = get_args(records.State)
    if state and state not in states:
        raise Refusal(f"a run has no such state; use one of {', '.join(states)}")
    call.prepare(writes=False)
    kept = records.kept(call.space.db)
    counts = Counter(run.state for run in kept)
    chosen = [run for run in kept if state in ("", run.state)]
    page = Paging.nearest(number, len(chosen), _ON_A_PAGE)
    return {
        "state": state,
        "counts": {name: counts[name] for name in states},
        "page": page,
        "most_kept": records.KEPT,
        "runs": [run_json(run) for run in chosen[page.skipped :][: page.size]],
    }


def _run(call: Call, number: int) -> dict[str, Any]:
    call.prepare(writes=False)
    run = records.by_id(call.space.db, number)
    return {"run": run_json(run), "ending": _ending(run)}


def _evidence(call: Call) -> dict[str, Any]:
    call.prepare(writes=False)
    rules, warnings = sound_rules(Reader(call.checkout.root))
    proofs = sorted(verdicts(call.space, rules), key=lambda proof: _WORST_FIRST.index(proof.verdict))
    return {
        "warnings": warnings,
        "guarantees": [_explained(call, proof) for proof in proofs],
        "guarantees_file": shown_path(call.checkout.root, GUARANTEES),
    }


def _explained(call: Call, proof: Proof) -> dict[str, Any]:
    failed = proof.run if proof.verdict == "failing" else None
    return {
        **proof.promise._asdict(),
        **proof._asdict(),
        "ran_seconds_ago": None if proof.ran_at is None else age(proof.ran_at),
        "ending": _ending(proof.run) if proof.run else None,
        "last_lines": last_lines(call.space, failed, _LAST_LINES) if failed else [],
    }


def _ending(run: records.Run) -> str:
    return ending_text(run.state, run.exit_code, timed_out=run.timed_out).replace("`", "")
