"""The handovers that a briefing gives, in its order."""

from collections.abc import Collection

from majordomus.git.changes import Status
from majordomus.notes import handovers
from majordomus.notes.handovers import Handover
from majordomus.owed.next_task import Chooser
from majordomus.owed.notes import loose_handovers, offered
from majordomus.owed.proposal import Proposal, propose
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import Task


def unheld_first(plan: Plan, chooser: Chooser) -> list[Task]:
    return sorted(chooser.begun_here, key=lambda task: plan.holder(task) is not None)


def proposed_first(found: list[Handover], proposal: Proposal | None) -> list[Handover]:
    """Put the proposed handover first, since a briefing gives the first in full."""
    if not proposal or not proposal.handover:
        return found
    return [proposal.handover, *(one for one in found if one != proposal.handover)]


def for_the_next_session(plan: Plan, *, is_checked_out: bool) -> list[Handover]:
    """The handovers that a new session would get. It skips `git status` and choosing a task where it can."""
    space, chooser = plan.space, Chooser(plan, None)
    dirty: Collection[str] | None = []
    if is_checked_out and any(one.is_plain_derived and one.changed_files for one in handovers.loose(space)):
        dirty = Status(space.root).within(10)
    loose = loose_handovers(space, dirty)
    found = offered(space, None, unheld_first(plan, chooser), loose)
    return proposed_first(found, propose(plan, chooser, loose, dirty)) if len(found) > 1 or chooser.reserved else found
