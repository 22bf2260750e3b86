"""The commits that a task's branch gained while it was worked on."""

from collections.abc import Sequence
from typing import NamedTuple

from majordomus.git.branches import Branches
from majordomus.git.checkout import UNBORN, is_commit_id
from majordomus.git.command import Git
from majordomus.tasks.records import Task


class Commit(NamedTuple):
    hash: str
    made_at: float
    title: str


def commits_of(branches: Branches, task: Task) -> list[Commit]:
    """The latest first. None where this clone lacks its first commit or its last."""
    if not task.begun_at:
        return []
    if task.outcome == "completed":
        tip, base = task.work.get("tip"), task.work.get("base")
        trunk: Sequence[object] = [base] if base != tip else []
    else:
        name = branches.name_now(task.mark)
        tip = branches.tips.local.get(name or "")
        trunk = branches.tips.trunk_tips if name != branches.tips.trunk else []
    earlier = [one for one in (task.head, *trunk) if one != UNBORN]
    if not all(isinstance(one, str) and is_commit_id(one) for one in (tip, *earlier)):  # Another clone may send them.
        return []
    span = [str(tip), *(f"^{one}" for one in earlier)]
    log = Git(branches.checkout.root, "log", "--first-parent", "--no-show-signature", "--format=%h %at %s", *span, "--")
    rows = (line.split(" ", 2) for line in (log.answer() or "").split("\n") if line)
    found = [Commit(name, float(when or 0), title) for name, when, title in rows]
    # The branch of a task that was set aside may have gone on to other work.
    ended_at = task.finished_at if task.outcome not in (None, "completed") else None
    return [one for one in found if not ended_at or one.made_at <= ended_at]
