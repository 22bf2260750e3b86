"""The briefing as a session first got it: a Markdown file that is written once."""

import json
import os
from typing import Literal, NamedTuple

from majordomus.errors import Refusal
from majordomus.files import read_text, write_atomically
from majordomus.git.checkout import checkout_at
from majordomus.git.label import Label, label
from majordomus.sessions import records as sessions
from majordomus.sessions.records import Session
from majordomus.state.folder import private_folder
from majordomus.workspace import Workspace


class FirstBriefing(NamedTuple):
    """Where git stood when it was written, and how it has moved since."""

    session: str
    path: str
    label: Label | Literal["missing"]
    commits: int | None = None
    branch: str | None = None
    head: str | None = None


def path_of(space: Workspace, session: Session) -> str:
    name = "".join(c if c.isascii() and (c.isalnum() or c == "-") else f"_{ord(c):x}_" for c in session.session)
    return f"{space.checkout.state_dir}/briefings/{session.provider}-{name[:200]}.md"


def keep(space: Workspace, session: Session, text: str) -> None:
    branch, head = space.checkout.position()
    bare = branch[0].isalpha() and all(c.isalnum() or c in "/._-" for c in branch) and branch.lower() != "null"
    front = f"---\nhead: {head}\nbranch: {branch if bare else json.dumps(branch, ensure_ascii=False)}\n---\n"
    private_folder(space.checkout.state_dir, "briefings")
    write_atomically(path_of(space, session), f"{front}{text}\n".encode(errors="replace"), replace=False)


def text_of(space: Workspace, session: Session) -> str | None:
    text = read_text(path_of(space, session))
    return text and text.split("\n---\n", 1)[-1].strip()


def session_in_view(space: Workspace, session: Session | None) -> Session | None:
    """The caller's session if a hook has briefed it; for a person, the latest that one has, in this checkout."""
    if session and not session.is_person:
        return session if session.briefed else None
    return sessions.last_briefed_in(space.db, space.root)


def look_up(space: Workspace, session: Session | None) -> FirstBriefing | None:
    if not session or not session.briefed:
        return None
    if not os.path.exists(path := path_of(space, session)):
        return FirstBriefing(session.name, path, "missing")
    branch, head = _position_in(path)
    checkout = checkout_at(session.worktree) or space.checkout
    return FirstBriefing(session.name, path, *label(checkout, branch, head), branch, head)


def _position_in(path: str) -> tuple[str | None, str | None]:
    """The branch and head as `keep` writes them, which needs no YAML parser."""
    try:
        front, is_closed, _ = (read_text(path) or "").partition("\n---\n")
        fields = dict(line.partition(": ")[::2] for line in front.split("\n")) if is_closed else {}
        branch = fields.get("branch", "")
        return (json.loads(branch) if branch.startswith('"') else branch) or None, fields.get("head") or None
    except (Refusal, ValueError):
        return None, None
