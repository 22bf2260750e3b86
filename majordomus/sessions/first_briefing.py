"""The briefing as a session first got it: a Markdown file that is written once."""

from __future__ import annotations

import json
import os

from majordomus.errors import Refusal
from majordomus.files import read_text, write_atomically
from majordomus.git.checkout import checkout_at
from majordomus.git.label import label, label_text
from majordomus.sessions.records import PERSON, name_of
from majordomus.state.folder import private_folder
from majordomus.text import path_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.state.database import Row
    from majordomus.views.json_types import FrozenBriefing
    from majordomus.workspace import Workspace


def frozen_path(space: Workspace, session: Row) -> str:
    name = "".join(c if c.isascii() and (c.isalnum() or c == "-") else f"_{ord(c):x}_" for c in session["session"])
    return f"{space.checkout.state_dir}/briefings/{session['provider']}-{name[:200]}.md"


def freeze(space: Workspace, session: Row, text: str) -> None:
    branch, head = space.checkout.position()
    bare = branch[0].isalpha() and all(c.isalnum() or c in "/._-" for c in branch) and branch.lower() != "null"
    front = f"---\nhead: {head}\nbranch: {branch if bare else json.dumps(branch, ensure_ascii=False)}\n---\n"
    private_folder(space.checkout.state_dir, "briefings")
    write_atomically(frozen_path(space, session), f"{front}{text}\n".encode(errors="replace"), replace=False)


def frozen_text(space: Workspace, session: Row) -> str | None:
    text = read_text(frozen_path(space, session))
    return text and text.split("\n---\n", 1)[-1].strip()


def session_in_view(space: Workspace, session: Row | None) -> Row | None:
    """The caller's session if a hook has briefed it; for a person, the latest that one has, in this checkout."""
    if session and session["provider"] != PERSON:
        return session if session["briefed"] else None
    sql = "SELECT * FROM sessions WHERE briefed AND worktree = ? ORDER BY ended_at IS NULL DESC, id DESC LIMIT 1"
    return space.db.row(sql, space.root)


def frozen_briefing(space: Workspace, session: Row | None) -> FrozenBriefing:
    from majordomus.layer.front_matter import Page

    found: FrozenBriefing = {
        "label": None,
        "commits": None,
        "session": None,
        "path": None,
        "branch": None,
        "head": None,
    }
    if not session or not session["briefed"]:
        return found
    found["session"], found["path"] = name_of(session), (path := frozen_path(space, session))
    if not os.path.exists(path):
        found["label"] = "missing"
        return found
    try:
        header = Page(read_text(path) or "", path).fields()
    except Refusal:
        header = {}
    found["branch"], found["head"] = (str(header.get(key, "")) or None for key in ("branch", "head"))
    checkout = checkout_at(session["worktree"]) or space.checkout
    found["label"], found["commits"] = label(checkout, found["branch"], found["head"])
    return found


def label_line(briefing: FrozenBriefing) -> str:
    if not briefing["label"]:
        return "no session has been briefed in this checkout yet"
    cause = {
        "different_context": f" (it was written on branch {path_text(briefing['branch'] or '')})",
        "diverged": " (its head is no longer part of this history)",
        "unknown": f" ({briefing['path']} has no head or no branch)"
        if not (briefing["head"] and briefing["branch"])
        else " (git does not answer)",
        "missing": f" ({briefing['path']} does not exist)",
    }.get(briefing["label"], "")
    return f"briefing of {briefing['session']}: {label_text(briefing['label'], briefing['commits'])}{cause}"
