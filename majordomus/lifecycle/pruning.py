"""Forgetting old sessions, messages, runs and events. Tasks and notes are never pruned."""

import time

from majordomus.files import discard
from majordomus.messages import inbox
from majordomus.notes import handovers
from majordomus.runs import records as runs
from majordomus.sessions import first_briefing, twins
from majordomus.sessions import records as sessions
from majordomus.state import events
from majordomus.workspace import Workspace

KEEP_SECONDS = 30 * 86400
_AT_A_TIME = 50  # It runs within a hook's time.


def prune(space: Workspace) -> None:
    cutoff = time.time() - KEEP_SECONDS
    with space.db as db:
        gone = sessions.delete_closed_before(db, cutoff, _AT_A_TIME)
        for branch in {session.branch for session in gone}:
            handovers.prune_derived(db, branch, cutoff)
        runs.record_lost(db)
        runs.prune(db)
        inbox.prune(db, cutoff)
        events.prune(db)
    twins.prune(space.checkout.state_dir)
    for session in gone:
        discard(first_briefing.path_of(space, session))
