"""Commands that change a record or a checkout, and so need their ground prepared before each sample."""

import time

import transcripts
from lab import require, write
from timing import Case

_TASK_1_DONE = "UPDATE tasks SET outcome = 'completed', finished_at = created_at, branch = 'elsewhere' WHERE id = 1"
_BESIDE_IDLE = "UPDATE sessions SET status = 'idle', transcript = :transcript WHERE session = 'beside'"
# What a person types, text that the reply must hold, and SQL that goes before it.
_ON_RECORDS = (
    ("decision Euros --why Simpler --replaces 1", "is recorded", None),
    ("decision Euros --why Simpler --pin", "is recorded", None),
    ("decision --retract 1", "retracted", None),
    ("tell --all Frozen", "beside", None),
    ("tell --task 1 Frozen", "me", None),
    ("task landed 1", "landed", _TASK_1_DONE),
    ("takeover beside", "LAST-WORDS", _BESIDE_IDLE),
    ("forget handover 1", "andover 1", None),
)


def on_records(scene, limit):
    transcripts.write_short(transcript := scene.lab.scratch / "short.jsonl")

    def row(line, expected, statement):
        def prepare():
            scene.rewind()
            if statement:
                with scene.database() as db:
                    db.execute(statement, {"transcript": str(transcript)})

        # `forget` has git search every object, which is no everyday work.
        bound = None if line.startswith("forget") else limit
        return scene.command(line.split(), expected, session=None, prepare=prepare, limit=bound)

    return [row(*one) for one in _ON_RECORDS]


def on_checkouts(scene, once):
    """One checkout serves several rows in turn, since a large one takes seconds to make."""
    extra = _Checkout(scene, "extra")

    def row(line, expected, prepare, **options):
        return scene.command(line.split(), expected, session=None, prepare=prepare, once=once, **options)

    try:
        yield row("worktree create extra --task 1", str(extra.path), extra.clear_for_a_task)
        yield row("worktree create extra", str(extra.path), extra.clear)
        yield row("worktree setup extra --approve", "The set-up passed", extra.add_setup)
        yield Case("`land`", extra.land, "has landed", repo=scene, prepare=extra.finish_a_task, once=once)
        yield row("worktree prune --dry-run", "Would remove", extra.ensure_landed)
        yield row("worktree prune", "Removed", extra.ensure_landed, verify=extra.require_gone)
        yield row("worktree remove extra", "Removed", extra.ensure, verify=extra.require_gone)
    finally:
        extra.clear()


class _Checkout:
    def __init__(self, scene, branch):
        self._scene, self._branch = scene, branch
        self.path = scene.root.parent / "repo-wt" / branch
        self._has_landed = False

    def clear(self):
        if self.path.exists():
            self._scene.git("worktree", "remove", "--force", self.path)
        self._scene.git("update-ref", "-d", f"refs/heads/{self._branch}")
        self._has_landed = False

    def clear_for_a_task(self):
        self.clear()
        self._scene.rewind()
        self._scene.sql("UPDATE sessions SET task_id = NULL WHERE task_id = 1")
        self._scene.sql("UPDATE tasks SET begun_at = NULL, planned = 1 WHERE id = 1")

    def ensure(self):
        if not self.path.exists():
            self.clear()
            self._scene.majordomus("worktree", "create", self._branch)

    def add_setup(self):
        self.ensure()
        self._git("checkout", "--", ".ai/repo/policy.yaml")
        with (self.path / ".ai/repo/policy.yaml").open("a") as policy:
            policy.write("\nworktree: {setup: ['true']}\n")

    def finish_a_task(self):
        """The trunk moves on meanwhile, so that landing has to merge."""
        self.ensure()
        self._git("checkout", "--", ".ai/repo/policy.yaml")
        self._majordomus("announce", "Add invoices", "--scope", "lib")
        write(self.path / "lib/invoices.py", f"WRITTEN = {time.time()}\n")
        self._git("add", "lib")
        self._git("commit", "--quiet", "--message", "Add invoices")
        self._majordomus("finish", "--outcome", "completed")
        self._scene.git("commit", "--quiet", "--allow-empty", "--message", "Move on")
        [(self._task,)] = self._scene.sql("SELECT max(id) FROM tasks")

    def land(self, gauge=()):
        output = self._scene.majordomus("land", str(self._task), session=None, gauge=gauge)
        self._has_landed = True
        return output

    def ensure_landed(self):
        if not (self.path.exists() and self._has_landed):
            self.finish_a_task()
            self.land()

    def require_gone(self, _):
        require(not self.path.exists(), "the checkout is still there")

    def _git(self, *arguments):
        self._scene.git("-C", self.path, *arguments)

    def _majordomus(self, *arguments):
        self._scene.majordomus(*arguments, session=None, folder=self.path)
