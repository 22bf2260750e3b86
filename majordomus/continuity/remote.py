"""Choosing a remote and asking it, without showing the password that its URL may hold."""

import re
import shlex

from majordomus.continuity import records
from majordomus.errors import Refusal
from majordomus.git.command import Git
from majordomus.state import facts
from majordomus.text import one_line
from majordomus.workspace import Workspace

SECONDS = 120


def chosen_remote(space: Workspace, named: str | None, purpose: str) -> str:
    """No remote is assumed, since it may be public. One that was only fetched from is never used for publishing."""
    remote = named or facts.recall(space.db, f"{purpose} remote") or facts.recall(space.db, "publish remote")
    if not remote:
        raise Refusal("no remote is chosen yet; name one with --remote, knowing that its readers can read all this")
    if remote.startswith("-"):
        raise Refusal(f"'{shown(remote)}' is not a remote; `git remote` lists them")
    return str(remote)


def ask_remote(space: Workspace, remote: str, *arguments: str) -> str:
    git = Git(space.root, *arguments)
    if (answer := git.answer(SECONDS)) is None:
        # Redact before the message is shortened, which could leave half a password unrecognised.
        git.errors = _redacted(git.errors.decode(errors="replace"), remote).encode()
        raise Refusal(f"{shown(remote)}: {git.complaint().rstrip('.')}; nothing is lost, so mend that and try again")
    return answer


def published_refs(space: Workspace, remote: str) -> dict[str, str]:
    """What follows `refs/majordomus/` in each of the remote's refs, with its commit."""
    listed = ask_remote(space, remote, "ls-remote", "--refs", "--", remote, f"{records.REFS}/*")
    pairs = (line.partition("\t") for line in listed.split("\n") if line)
    return {ref.removeprefix(f"{records.REFS}/"): commit for commit, _, ref in pairs}


def without_password(remote: str) -> str:
    """The URL without its password, and without its user name where that could be a token."""
    scheme, separator, rest = remote.partition("://")
    login, _, place = rest.rpartition("@")
    if scheme == "file" or (scheme.endswith("ssh") and ":" not in login):
        return remote
    return scheme + separator + place


def shown(remote: str) -> str:
    return one_line(without_password(remote))


def as_argument(remote: str) -> str:
    """For a command that the user is told to type."""
    return shlex.quote(without_password(remote))


def _redacted(complaint: str, remote: str) -> str:
    """Remove whatever looks like a login from git's message: for a named remote, we do not know the URL."""

    def without_login(word: re.Match[str]) -> str:
        login, _, place = word[0].rpartition("@")
        if ":" not in login:
            return word[0]
        scheme, separator, _ = login.partition("://")
        return scheme + separator + place if separator else place

    complaint = re.sub(r"\S+", without_login, complaint)
    password = remote.partition("://")[2].rpartition("@")[0].partition(":")[2]
    return complaint.replace(f"{password}@", "") if password else complaint
