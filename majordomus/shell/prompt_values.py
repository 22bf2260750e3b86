"""What a prompt may say of the repository's state. Intents are other sessions' words, so they arrive quoted."""

from typing import Any

from majordomus.git.changes import Status
from majordomus.git.checkout import Checkout
from majordomus.layer.settings import Settings
from majordomus.lifecycle.sweeping import sweep
from majordomus.overlap.holders import Holders
from majordomus.owed.next_task import Chooser
from majordomus.owed.notes import loose_handovers
from majordomus.owed.proposal import Proposal, propose
from majordomus.tasks.plan import Plan
from majordomus.text import quoted
from majordomus.views.plan_text import doubts_text, taking_command
from majordomus.workspace import open_workspace


def state_values(checkout: Checkout, settings: Settings) -> dict[str, Any]:
    space = open_workspace(checkout, settings, read_only=True)
    sweep(space, writes=False)
    status, holders, plan = Status(space.root), Holders(space), Plan(space)
    peers = [
        {"name": holder.name, "branch": holder.branch, "intent": quoted(holder.task.intent) if holder.task else ""}
        for holder in filter(None, map(holders.of_session, holders.roster.attached))
    ]
    chooser = Chooser(plan, None)
    left = next((task for task in chooser.begun_here if not task.machine and not plan.holder(task)), None)
    dirty = status.within(5)
    proposal = propose(plan, chooser, loose_handovers(space, dirty), dirty)
    return {
        "peers": peers,
        "task": {"id": left.id, "intent": quoted(left.intent)} if left else None,
        "owed": _owed(proposal) if proposal else None,
    }


def _owed(proposal: Proposal) -> dict[str, Any]:
    task, handover = proposal.task, proposal.handover
    return {
        "task": task.id if task else None,
        "handover": handover.id if handover else None,
        "intent": quoted(task.intent if task else handover.objective if handover else ""),
        "ask_first": doubts_text(proposal),
        "command": taking_command(proposal),
    }
