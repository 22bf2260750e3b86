"""Taking over from an agent that cannot go on."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TYPED, capability
from majordomus.errors import Refusal
from majordomus.git.checkout import DETACHED, checkout_at
from majordomus.lifecycle.stopped import agent_to_take_over
from majordomus.lifecycle.takeover import take_over
from majordomus.providers import AGENTS
from majordomus.sessions import records as sessions
from majordomus.views.as_json import handover_json
from majordomus.views.takeover_text import TakenOver, next_commands


@capability("state", TYPED)
def takeover(call: Call, peer: str = "") -> TakenOver:
    """Free an agent's task, and write a private handover from its transcript."""
    if not call.is_by_a_person:
        raise Refusal("only a person can take over, in a shell of their own; tell your user")
    space = call.space
    space.db.require_writable()
    session = sessions.named(space.db, peer) if peer else agent_to_take_over(space)
    handover, task, unread = take_over(space, session)
    mark = task.mark if task else handover.mark
    # Where its worktree has gone, its branch can be checked out here.
    there = space.at(checkout_at((task or handover).worktree or space.root) or space.checkout)
    branch = None if there.branches.is_here(mark) else there.branches.name_now(mark)
    others = [agent.program for agent in AGENTS.values() if agent.id != session.provider]
    return {
        "peer": session.name,
        "task": task.id if task else None,
        "handover": handover_json(there, handover),
        "private": handover.private,
        "unread": unread,
        "is_running": not session.ended_at,
        "worktree": there.root,
        "next": next_commands(
            None if there.root == space.root else there.root, None if branch == DETACHED else branch, others[0]
        ),
    }
