"""The board: every session of the repository, as the others see it."""

from collections import defaultdict

from majordomus.git.checkout import checkout_at
from majordomus.overlap.holders import Parties, own_task, scope_of
from majordomus.overlap.open_edits import standing_edits
from majordomus.overlap.pairs import find_overlaps
from majordomus.sessions import records as sessions
from majordomus.state.database import Row
from majordomus.tasks.records import task_of, unattended
from majordomus.views.json_types import Board, Peer
from majordomus.workspace import Workspace

_DETACHED_SHOWN_FOR = 3600
_MOST_DETACHED = 100


def board(space: Workspace, reader: Row | None) -> Board:
    parties = Parties(space)
    edits = list(standing_edits(space, parties.edits()))
    edited: dict[int, set[str]] = defaultdict(set)
    for edit in edits:
        if edit.party.session:
            edited[edit.party.session["id"]].add(edit.path)
    sql = "SELECT * FROM sessions WHERE ended_at > ? ORDER BY ended_at DESC LIMIT ?"
    rows = sessions.unclosed(space) + space.db.rows(sql, space.now - _DETACHED_SHOWN_FOR, _MOST_DETACHED)
    peers = [peer_of(space, row, reader, sorted(edited[row["id"]])) for row in rows]
    return {
        "peers": sorted(peers, key=lambda peer: not peer["attached"]),
        "tasks": [task_of(space, row, parties) for row in unattended(space, parties)],
        "overlaps": find_overlaps(space, [*parties.claims(), *edits]),
    }


def peer_of(space: Workspace, session: Row, reader: Row | None, edited: list[str] | None = None) -> Peer:
    """Without `edited`, it lists every file that the session has ever edited."""
    left, task = sessions.departure(space, session), own_task(space, session)
    checkout = None if left else checkout_at(session["worktree"])
    if edited is None:
        sql = "SELECT DISTINCT path FROM edits WHERE session_id = ?"
        edited = [row["path"] for row in space.db.rows(sql, session["id"])]
    return {
        "id": session["id"],
        "name": sessions.name_of(session),
        "provider": session["provider"],
        "session": session["session"],
        "worktree": session["worktree"],
        "branch": checkout.branch if checkout else session["branch"],
        "attached": not left,
        "left": left,
        "you": bool(reader and reader["id"] == session["id"]),
        "last_seen_seconds_ago": space.age(session["seen_at"]),
        "task": task["id"] if task else None,
        "intent": task["intent"] if task else None,
        "scope": scope_of(space, task),
        "edited": edited,
    }
