"""The remote, and this clone's name on it."""

import os

from majordomus.errors import Refusal
from majordomus.git.command import Git
from majordomus.text import one_line
from majordomus.work.workspace import Workspace

SECONDS = 120


def chosen_remote(space: Workspace, named: str | None, purpose: str) -> str:
    """A remote may be public, so none is assumed. Fetching from one is no leave to publish to it."""
    remote = named or space.db.fact(f"{purpose} remote") or space.db.fact("publish remote")
    if not remote:
        raise Refusal("no remote is chosen yet; name one with --remote, knowing that its readers can read all this")
    if remote.startswith("-"):
        raise Refusal(f"'{one_line(remote)}' is not a remote; `git remote` lists them")
    return str(remote)


def clone_id(space: Workspace) -> str:
    """Random, and tied to the state folder: a copy of a clone must not publish over the original."""
    folder = os.stat(space.checkout.state_dir).st_ino
    with space.db as db:
        known = db.fact("clone")
        if not known or known["folder"] != folder:
            db.set_fact("clone", known := {"id": os.urandom(4).hex(), "folder": folder})
    return str(known["id"])


def ask_remote(space: Workspace, remote: str, *arguments: str) -> str:
    git = Git(space.root, *arguments)
    if (answer := git.answer(SECONDS)) is None:
        raise Refusal(f"{shown(remote)}: {git.complaint().rstrip('.')}; nothing is lost, so mend that and try again")
    return answer


def shown(remote: str) -> str:
    """Without the password that a URL may hold."""
    scheme, separator, rest = remote.partition("://")
    return one_line(scheme + separator + rest.rpartition("@")[2])
