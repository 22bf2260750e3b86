"""Plans of any size, written with SQL, and the same plans as Backlog.md keeps them."""

import json
import time
from typing import NamedTuple

from history import insert
from hooks import OWN_FILE
from lab import write

_MIX = ("landed", "ready", "waiting", "landed", "dropped", "done", "waiting", "paused", "blocked", "ready")


class Step(NamedTuple):
    number: int
    state: str
    after: int | None

    @property
    def intent(self):
        return f"Step {self.number:05}"


def in_fours(count):
    """Chains of four. Every other one has its first task landed."""
    states = ("ready", "waiting", "waiting", "waiting", "landed", "ready", "waiting", "waiting")
    return [Step(n + 1, states[n % 8], n if n % 4 else None) for n in range(count)]


def mixed(count):
    return [Step(n + 1, _MIX[n % 10], n if n % 10 in (1, 2, 6) else None) for n in range(count)]


def chain(count):
    """Its first half has landed."""
    states = [*["landed"] * (count // 2), "ready", *["waiting"] * (count - count // 2 - 1)]
    return [Step(n + 1, state, n or None) for n, state in enumerate(states)]


def ready_in(steps):
    return [step.intent for step in steps if step.state == "ready"]


def replace_plan(scene, steps):
    """The scene's own tasks go, or one of them would be owed first and the plan never read."""
    head, now = scene.git("rev-parse", "HEAD"), time.time()
    unmerged = {"tip": scene.git("stash", "create"), "base": head, "paths": [OWN_FILE], "lines": [1], "uncommitted": []}
    completed = {"outcome": "completed", "finished_at": now, "verified": 1, "work": json.dumps(unmerged)}
    begun = {
        "landed": {**completed, "landed_at": now},
        "done": completed,
        "dropped": {"outcome": "abandoned", "finished_at": now},
        "paused": {"outcome": "partial", "finished_at": now},
        "blocked": {"outcome": "blocked", "finished_at": now},
    }
    with scene.database() as db:
        db.execute("UPDATE sessions SET task_id = NULL")
        for table in ("handovers", "questions", "tasks"):
            db.execute(f"DELETE FROM {table}")
        for step in steps:
            columns = {"id": step.number, "uid": f"step-{step.number}", "intent": step.intent, "author": "a person"}
            columns |= {"branch": "main", "head": head, "created_at": now, "attended_at": now, "planned": 1}
            if step.state in begun:
                columns |= {**begun[step.state], "begun_at": now, "branch": f"step-{step.number}"}
            insert(db, "tasks", **columns, after=json.dumps([f"step-{step.after}"] if step.after else []))
            path = f"lib/step{step.number}"
            insert(db, "claims", task_id=step.number, pattern=path, needle=path, claimed_at=now)
    scene.save()


def write_backlog(root, steps):
    for step in steps:
        fields = {
            "id": f"TASK-{step.number}",
            "title": step.intent,
            "status": "Done" if step.state == "landed" else "To Do",
            "assignee": "[]",
            "created_date": "'2025-01-01 12:00'",
            "labels": "[]",
            "dependencies": f"[TASK-{step.after}]" if step.after else "[]",
            "ordinal": step.number * 1000,
        }
        header = "".join(f"{name}: {value}\n" for name, value in fields.items())
        write(root / f"backlog/tasks/task-{step.number} - {step.intent.replace(' ', '-')}.md", f"---\n{header}---\n")
