"""`agents setup`: plan each file of each agent, then change them all."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Literal, NamedTuple

from majordomus.personal import merging, writing
from majordomus.personal.merging import Merge
from majordomus.personal.record import Record
from majordomus.personal.wiring import Wiring, wirings
from majordomus.personal.writing import ChangedMeanwhile, Edit
from majordomus.providers.provider import Provider

Action = Literal["show", "write", "remove"]
_ATTEMPTS = 5
_REMEDIES = {
    False: "make it writable, or add the lines that `majordomus agents setup` shows wherever that file comes from",
    True: "make it writable, or take our lines out wherever that file comes from",
}


class AgentPlan(NamedTuple):
    provider: Provider
    merges: list[Merge]
    shims: list[str]
    advice: str


def set_up(action: Action) -> list[AgentPlan]:
    removing = action == "remove"
    record, plans = _plan(removing)
    if action == "show":
        return plans
    with ExitStack() as locks:
        # The first plan is made with no lock, so that an agent seldom waits for more than the writing.
        for lock in sorted({edit.lock for edit in _edits(plans, removing) if edit.lock}):
            locks.enter_context(writing.holding(lock))
        for _ in range(_ATTEMPTS):
            with suppress(ChangedMeanwhile):
                record.save_with(_edits(plans, removing), removing=removing)
                return plans
            record, plans = _plan(removing)
        record.save_with(_edits(plans, removing), removing=removing)
    return plans


def _plan(removing: bool) -> tuple[Record, list[AgentPlan]]:
    record, plans = Record(), []
    for wiring in wirings():
        if not removing and not wiring.is_used():
            continue
        merges = list(_merges(wiring, record, removing))
        for merge in merges:
            merge.trace.lock = wiring.locks.get(merge.path, merge.trace.lock)
            if removing:
                record.files.pop(merge.path, None)
            else:
                record.files[merge.path] = merge.trace
        plans.append(AgentPlan(wiring.provider, merges, list(wiring.shims.values()), wiring.advice))
    return record, plans


def _merges(wiring: Wiring, record: Record, removing: bool) -> Iterator[Merge]:
    provider, whole = wiring.provider, {**wiring.shim_files(), **wiring.files}
    paths = [*whole, *wiring.settings, *filter(None, [wiring.toml_servers])]
    if removing:  # Also where a variable led an earlier run.
        paths += [path for path, trace in record.files.items() if trace.owner == provider.id]
    for path in dict.fromkeys(paths):
        merge = merging.begin(path, provider.id, record.files.get(path))
        if path in whole or merge.trace.is_whole:
            merging.merge_whole(merge, whole.get(path), removing=removing)
        elif path.endswith(".toml"):
            merging.merge_toml(merge, provider, removing=removing)
        else:
            merging.merge_json(merge, provider, wiring.settings.get(path, []), removing=removing)
        yield merge


def _edits(plans: list[AgentPlan], removing: bool) -> list[Edit]:
    edits = [
        Edit(os.path.abspath(merge.path), merge.before, merge.after, _REMEDIES[removing], merge.trace.lock)
        for plan in plans
        for merge in plan.merges
        if merge.after != merge.before
    ]
    # The files that their agents write most often go first, while the plan is fresh.
    return sorted(edits, key=lambda edit: (not edit.lock, edit.action != "update"))
