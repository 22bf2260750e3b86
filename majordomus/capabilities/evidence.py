"""Promises, and the runs that back them."""

from collections.abc import Sequence

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TYPED, capability
from majordomus.notes.authored import author
from majordomus.runs.evidence import Proof, record, verdicts
from majordomus.views.json_types import Evidence
from majordomus.views.run_text import failure_text
from majordomus.workspace import Workspace, age


@capability("read", ROUTE)
def evidence(call: Call) -> Evidence:
    """Each guarantee with its verdict for this tree. No test is run."""
    return _as_json(call.space, verdicts(call.space))


@capability("run", TYPED)
def evidence_record(call: Call, ids: Sequence[str] = ()) -> Evidence:
    """Run the guarantees' tests, and store each outcome."""
    return _as_json(call.space, record(call.space, ids, author(call.session)))


def _as_json(space: Workspace, proofs: list[Proof]) -> Evidence:
    return {
        "guarantees": [
            {
                "id": promise.id,
                "statement": promise.statement,
                "verdict": verdict,
                "files": promise.files,
                "missing": missing,
                "test": promise.test,
                "ran_seconds_ago": None if ran_at is None else age(ran_at),
                "run": run.id if run else None,
                "failure": failure_text(space, run) if run and verdict == "failing" else None,
            }
            for promise, verdict, missing, ran_at, run, _ in proofs
        ]
    }
