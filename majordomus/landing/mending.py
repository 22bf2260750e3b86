"""Finishing what a killed landing left."""

import os
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.git.checkout import checkout_at
from majordomus.landing import moves
from majordomus.landing.journal import Journal, turn


class _UnderWay(Exception):
    pass


def mend(journal: Journal) -> None:
    """A verified result goes on to the trunk if it still can. Anything less is taken back."""
    if not (attempt := journal.read()):
        return
    if attempt.is_verified and checkout_at(attempt.worktree):
        with suppress(Refusal):
            moves.advance_trunk(journal, attempt, with_hooks=False)
    moves.settle(journal, attempt)


def mend_if_abandoned(state_dir: str) -> None:
    """Mend a killed landing, unless one is under way. A failure is left for the next `land` to report."""

    def leave_it() -> None:
        raise _UnderWay

    if os.access(state_dir, os.W_OK):
        with suppress(_UnderWay, Refusal), turn(state_dir, leave_it) as journal:
            mend(journal)
