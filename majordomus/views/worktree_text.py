"""What is said of a new checkout, and of its set-up."""

import shlex
import textwrap
from collections.abc import Iterator

from majordomus.text import count, listing
from majordomus.views.run_text import failure_text
from majordomus.workspace import Workspace
from majordomus.worktrees.creating import Created
from majordomus.worktrees.local_files import INCLUDE, Copies, Reason
from majordomus.worktrees.setup import SetUp

_LEFT: dict[Reason, str] = {
    "leads_out": "a link leads outside the repository",
    "committable": "git does not ignore that in the new checkout, so it could be committed",
    "repository": "that is a repository of its own",
}


def creation_notes(created: Created) -> Iterator[str]:
    if created.hook_failure:
        yield f"A git hook failed there: {created.hook_failure}. The worktree is ready all the same."
    if created.why_not_reserved:
        yield f"Task {created.task} was not reserved: {created.why_not_reserved}."
    elif created.task is not None:
        yield f"Task {created.task} is reserved for it: `majordomus task next` takes it there, once it is ready."
    yield from _about_copies(created.copies)
    if not created.is_supervised:
        yield "That branch has no .ai/ folder, so agents there are not briefed; commit the layer first."
    if created.is_envrc_allowed:
        yield "direnv has allowed its .envrc, which is the same as the one you allowed here."
    elif created.is_envrc_allowed is not None:
        yield "Its .envrc is not one that you have allowed here; read it, then run `direnv allow` there."


def commands_text(commands: list[str]) -> str:
    """In full, since this is what a person approves."""
    shown = (f"  $ {textwrap.indent(command.rstrip(), '    ').removeprefix('    ')}" for command in commands)
    return "\n".join(["The policy sets this checkout up with:", *shown])


def setup_problem(space: Workspace, setup: SetUp, *, is_by_a_person: bool) -> str | None:
    if setup.failed:
        return f"The set-up stopped: {failure_text(space, setup.failed)}.\n{way_to_repeat(setup.root)}"
    if setup.is_approved:
        return None
    command = f"`majordomus worktree setup {shlex.quote(setup.root)} --approve`"
    way = f"To approve it, run {command}" if is_by_a_person else f"Only a person can approve it, with {command}"
    return f"That is not approved, so nothing ran. {way}."


def way_to_repeat(root: str) -> str:
    return f"The worktree can be used. To repeat its set-up, run `majordomus worktree setup {shlex.quote(root)}`."


def _about_copies(copies: Copies) -> Iterator[str]:
    if copies.made:
        yield f"Copied {count(len(copies.made), 'file')} that {INCLUDE} names: {listing(copies.made)}."
    for reason, words in _LEFT.items():
        if names := [name for name, why in copies.left.items() if why == reason]:
            yield f"Did not copy {listing(names)}: {words}."
    yield from (f"Could not copy: {failure}." for failure in copies.failures[:6])
    if more := copies.failures[6:]:
        yield f"Could not copy {count(len(more), 'more file')}."
