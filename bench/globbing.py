"""`peers`, where thousands of globs are claimed under one folder."""

import json
import time

from history import insert
from lab import require
from repositories import SMALL, worktree_of
from scene import staged

_PEERS, _GLOBS, _LIMIT = 50, 5000, 30
_MOST_OVERLAPS = 500
# With none but the planted overlap, every pair must be ruled out. With many, the search stops at the most shown.
_KINDS = {
    "names at any depth": (["lib/**/name#_*.py"], 1),
    "extensions": (["lib/*.ext#"], 1),
    "braces": (["lib/{a,b}#/*.{py,md}"], 1),
    "overlapping": (["lib/**/name#*.py", "lib/*.ext#", "lib/a#*", "lib/**/*word#*", "lib/{a,b}#/*.py"], _MOST_OVERLAPS),
}


def run(lab, timer, table):
    names = {f"`peers`, {_GLOBS:,} globs of {_PEERS} sessions, {kind}": how for kind, how in _KINDS.items()}
    if not timer.wants(*names):
        return
    with staged(lab, "small", SMALL) as scene:
        for peer in range(_PEERS):
            scene.attach(f"peer-{peer}", f"lib/peer{peer}", folder=worktree_of(scene.root, peer % 2))
        for name, (shapes, overlaps) in names.items():
            _claim(scene, shapes)
            arguments = ["peers", "--format", "json"]
            table.measure([scene.command(arguments, name=name, limit=_LIMIT, verify=_finds(overlaps))])


def _claim(scene, shapes):
    patterns = [shapes[number % len(shapes)].replace("#", str(number)) for number in range(_GLOBS)]
    patterns[-1] = patterns[0]
    with scene.database() as db:
        tasks = [task for (task,) in db.execute("SELECT task_id FROM sessions WHERE session LIKE 'peer-%'")]
        db.executemany("DELETE FROM claims WHERE task_id = ?", [(task,) for task in tasks])
        for number, pattern in enumerate(patterns):
            task = tasks[number * _PEERS // _GLOBS]
            insert(db, "claims", task_id=task, pattern=pattern, needle="lib", claimed_at=time.time())
    scene.save()


def _finds(overlaps):
    def verify(output):
        board = json.loads(output)
        live = [peer for peer in board["peers"] if peer["attached"] and peer["session"].startswith("peer-")]
        require(sum(len(peer["scope"]) for peer in live) == _GLOBS, "claims are missing")
        require(len(board["overlaps"]) == overlaps, f"{len(board['overlaps'])} overlaps, not {overlaps}")

    return verify
