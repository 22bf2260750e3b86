"""Past sessions and records, written with SQL: ten thousand real sessions would take an hour."""

import json
import time

from repositories import source_file

# Inside the 30 days after which the end hook would prune them, and so shrink what is measured.
_OLDEST, _NEWEST = 28 * 86400, 3 * 86400
_TEXT = "The model and its tests are done; the route and the migration are still to be written."


def insert(db, table, **columns):
    marks = ", ".join("?" * len(columns))
    return db.execute(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", [*columns.values()]).lastrowid


def seed_sessions(db, root, head, size):
    """Each has five edits, a finished task with its claim, and a handover; one in ten left a decision."""
    for number in range(size.sessions):
        when = time.time() - _OLDEST + (_OLDEST - _NEWEST) * number / size.sessions
        branch = f"w{number % size.worktrees}" if number % 2 else "main"
        place = {"worktree": str(root), "head": head}
        record = {"uid": f"past-{number}", "author": f"claude-code:past-{number}", "branch": branch, "created_at": when}
        paths = [source_file((number * 5 + offset) % size.files) for offset in range(5)]
        task = _task(db, record, place, paths[0], finished_at=when, outcome="completed", landed_at=when, verified=1)
        times = {"started_at": when, "seen_at": when, "ended_at": when, "end_reason": "ended"}
        names = {"provider": "claude-code", "session": record["uid"], "branch": branch}
        session = insert(db, "sessions", **names, **place, **times, task_id=task, briefed=1)
        for path in paths:
            insert(db, "edits", session_id=session, worktree=str(root), path=path, signature_before="", edited_at=when)
        _handover(db, record, place, paths, session_id=session, task_id=task, settled="completed")
        if number % 10 == 0:
            insert(db, "decisions", **record, session_id=session, what=f"Choice {number}", why=_TEXT)


def seed_records(db, root, head, clone, count):
    """Of every hundred: an open task, 9 answered questions, 30 decisions and 60 handovers."""
    for number in range(count):
        when = time.time() - 3600 - 60 * number
        record = {"uid": f"{clone}-{number}", "author": f"claude-code:{clone}", "branch": "main", "created_at": when}
        place = {"worktree": str(root), "head": head}
        if number % 100 == 0:
            _task(db, record, place, f"lib/{clone}/part{number}")
        elif number % 100 < 10:
            answer = {"answer": "Yes", "answered_by": "a person", "answered_at": when}
            insert(db, "questions", **record, question=f"Is {number} right?", **answer)
        elif number % 100 < 40:
            insert(db, "decisions", **record, what=f"Choice {number}", why=_TEXT)
        else:
            _handover(db, record, place, [source_file(number % 200)])


def _task(db, record, place, path, **more):
    when = record["created_at"]
    task = insert(db, "tasks", **record, **place, intent=f"Work on {path}", attended_at=when, begun_at=when, **more)
    insert(db, "claims", task_id=task, pattern=path, needle=path, claimed_at=when)
    return task


def _handover(db, record, place, paths, **more):
    texts = {"objective": "Add refunds", "current_state": _TEXT, "next_action": "Write the route"}
    insert(db, "handovers", **record, **place, **texts, derived=0, changed_files=json.dumps(paths), **more)
