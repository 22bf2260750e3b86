"""Promises, and the runs that back them."""

from collections.abc import Sequence

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TYPED, capability
from majordomus.runs.evidence import Proof, record, verdicts
from majordomus.views.json_types import Evidence
from majordomus.workspace import age


@capability("read", ROUTE)
def evidence(call: Call) -> Evidence:
    """Each guarantee with its verdict for this tree. No test is run."""
    return _as_json(verdicts(call.space))


@capability("run", TYPED)
def evidence_record(call: Call, ids: Sequence[str] = ()) -> Evidence:
    """Run the guarantees' tests, and store each outcome."""
    return _as_json(record(call.space, ids))


def _as_json(proofs: list[Proof]) -> Evidence:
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
            }
            for promise, verdict, missing, ran_at in proofs
        ]
    }
