"""Running the policy's `worktree.setup` in a checkout."""

from collections.abc import Callable
from typing import NamedTuple

from majordomus.git.checkout import Checkout
from majordomus.layer.settings import load_settings
from majordomus.runs import runner
from majordomus.runs.records import Run
from majordomus.workspace import Workspace
from majordomus.worktrees import approvals


class SetUp(NamedTuple):
    root: str
    commands: list[str]
    is_approved: bool
    failed: Run | None = None


def set_up(space: Workspace, checkout: Checkout, author: str, approves: Callable[[list[str]], bool]) -> SetUp:
    """Run the set-up until a command fails. The policy is read once, so what runs is what was approved."""
    settings = load_settings(checkout)
    commands = [settings.commands.get(entry, entry) for entry in settings.setup]
    if commands and not approvals.is_approved(checkout, commands):
        if not approves(commands):
            return SetUp(checkout.root, commands, is_approved=False)
        approvals.approve(checkout, commands)
    there = space.at(checkout)._replace(settings=settings)
    # The caller's shell holds the values of the checkout that it is in.
    variables = {"MAJORDOMUS_ROOT": checkout.root}
    for entry, command in zip(settings.setup, commands, strict=True):
        name = entry if entry in settings.commands else "setup"
        run = runner.run(there, name, command, purpose="setup", author=author, variables=variables)
        if run.state != "passed":
            return SetUp(checkout.root, commands, is_approved=True, failed=run)
    return SetUp(checkout.root, commands, is_approved=True)
