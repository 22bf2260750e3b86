"""A repository at work: live agents, something owed, changed files, and the server running."""

import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager

from history import seed_sessions
from hooks import FREE_FILE, Session
from lab import require, write
from repositories import prepared, source_file, worktree_of
from timing import Case

HANDOVER = ("handover", "--objective", "Add refunds", "--state", "Model done", "--next", "Write the route")


class Scene:
    def __init__(self, lab, root):
        self.lab, self.root = lab, root
        self._state = root / ".git/majordomus"
        self._saved = sqlite3.connect(":memory:")
        self._agents = []
        self.server_state = "ready"

    def git(self, *arguments):
        return self.lab.run(["git", *arguments], self.root).strip()

    def majordomus(self, *arguments, session="me", folder=None, gauge=(), code=0):
        variables = {"MAJORDOMUS_SESSION": session} if session else {}
        return self.lab.run([*gauge, "majordomus", *arguments], folder or self.root, variables=variables, code=code)

    def command(self, arguments, *expected, name=None, code=0, session="me", **options):
        def call(gauge):
            return self.majordomus(*arguments, session=session, gauge=gauge, code=code)

        return Case(name or f"`{' '.join(arguments)}`", call, *expected, repo=self, **options)

    def server(self):
        return json.loads(self.majordomus("serve", "status", "--format", "json"))

    @contextmanager
    def without_server(self):
        """The policy keeps the start hook from starting one."""
        policy = self.root / ".ai/repo/policy.yaml"
        before = policy.read_text()
        policy.write_text(f"{before}\nsession: {{ensure_server_on_start: false}}\n")
        self.majordomus("serve", "stop")
        self.server_state = "absent"
        try:
            yield
            require(self.server()["state"] == "absent", "a server has started")
        finally:
            policy.write_text(before)
            self.majordomus("serve", "ensure")
            self.server_state = "ready"

    @contextmanager
    def database(self):
        with closing(sqlite3.connect(self._state / "state.db", 10)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            with db:
                yield db

    def sql(self, statement, *values):
        with self.database() as db:
            return db.execute(statement, values).fetchall()

    def save(self):
        with self.database() as db:
            db.backup(self._saved)

    def rewind(self):
        """Every row starts from the same records, whichever rows ran before it."""
        with self.database() as db:
            self._saved.backup(db)

    def require_no_fault(self):
        log = self._state / "faults.log"
        if log.exists():
            fault = log.read_text()
            log.unlink()
            require(False, f"faults.log holds {fault[:400]!r}")

    def attach(self, name, *scope, folder=None):
        """A session whose agent is a process of its own, since the product looks each one up."""
        self._agents.append(subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL))
        session = Session(self, name, folder=folder, pid=self._agents[-1].pid)
        session.send("start")
        self.majordomus("announce", f"The work of {name}", "--scope", *scope, session=name, folder=folder)
        return session

    def close(self):
        try:
            self.majordomus("serve", "stop")
        finally:
            for agent in self._agents:
                agent.communicate()


@contextmanager
def staged(lab, name, size):
    scene = Scene(lab, prepared(lab, name, size))
    try:
        _stage(scene, size)
        yield scene
    finally:
        scene.close()


def _stage(scene, size):
    scene.me = scene.attach("me", "src/p0/m0")
    with scene.database() as db:
        seed_sessions(db, scene.root, scene.git("rev-parse", "HEAD"), size)
    earlier = scene.attach("earlier", "src/p0/m1")
    scene.majordomus("question", "add", "Do refunds need approval?", session="earlier")
    for what in ("Amounts are in cents", "Refunds are idempotent"):
        scene.majordomus("decision", what, "--why", "Money must not be lost", session="earlier")
    scene.majordomus(*HANDOVER, session="earlier")
    earlier.send("end")
    scene.majordomus(*HANDOVER)  # A session with a task is shown only that task's.
    scene.git("commit", "--quiet", "--allow-empty", "--message", "Move on")
    scene.attach("beside", "src/p0/m2")
    for number in range(2):
        scene.attach(f"away-{number}", f"src/p0/m{3 + number}", folder=worktree_of(scene.root, number))
    for path in (*map(source_file, range(4)), FREE_FILE):
        write(scene.root / path, "CHANGED = True\n")
    scene.majordomus("evidence", "record")
    scene.majordomus("serve", "ensure")
    require(not scene.lab.run(["git", "status", "--porcelain"], worktree_of(scene.root, 0)), "a worktree is not clean")
    scene.require_no_fault()
    scene.save()
