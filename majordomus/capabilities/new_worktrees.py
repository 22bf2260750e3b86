"""Making a checkout, and setting it up."""

from collections.abc import Callable
from typing import NamedTuple

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TYPED, capability
from majordomus.errors import Refusal
from majordomus.generate.operations import wired_files
from majordomus.git.checkout import checkout_at
from majordomus.git.worktrees import list_worktrees
from majordomus.notes.authored import author
from majordomus.views import worktree_text
from majordomus.worktrees import places
from majordomus.worktrees.creating import Created, create
from majordomus.worktrees.setup import set_up


class SetUpReply(NamedTuple):
    has_commands: bool
    problem: str | None


@capability("files", TYPED)
def worktree_create(call: Call, branch: str, start: str | None = None, task: int | None = None) -> Created:
    """Make a checkout that is ready to enter."""
    return create(call.space, branch, start, task, wired_files(call.checkout.root))


@capability("run", TYPED)
def worktree_setup(call: Call, name: str | None, ask: Callable[[str, bool], bool]) -> SetUpReply:
    """Run a checkout's set-up, once a person has approved its text."""
    # `ask` is given the text to show, and whether this caller may approve it.
    path = places.named(list_worktrees(call.checkout), name).path if name else call.checkout.root
    if not (checkout := checkout_at(path)):
        raise Refusal(f"{path}: no checkout is there; `majordomus worktree` lists them")
    # An agent that no hook has recorded may go by the person's own session.
    may_approve = call.is_by_a_person and not call.caller.agents

    def approves(commands: list[str]) -> bool:
        return ask(worktree_text.commands_text(commands), may_approve) and may_approve

    setup = set_up(call.space, checkout, author(call.session), approves)
    problem = worktree_text.setup_problem(call.space, setup, is_by_a_person=may_approve)
    return SetUpReply(bool(setup.commands), problem)
