"""A disposable repository, driven as users and agents drive it: through the installed command."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from majordomus.daemon import wire
from majordomus.daemon.lease import Lease
from majordomus.git.checkout import find_checkout

PROJECT = Path(__file__).resolve().parent.parent
MAJORDOMUS = str(Path(sys.executable).with_name("majordomus"))
EVERY_PROVIDER = "providers: {claude-code: {}, codex: {}, gemini: {}, cursor: {}, copilot: {}}"


def unavailable(what):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is not available")


def needs(program):
    return shutil.which(program) or unavailable(program)


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


def preamble(tmp_path, code):
    """The environment in which the first server to start runs this code before its own."""
    folder = tmp_path / "site"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(
        "import os, signal, sys, time\n"
        f"if 'majordomus.server' in sys.orig_argv and not os.path.exists({str(folder / 'pid')!r}):\n"
        f"    open({str(folder / 'pid')!r}, 'w').write(str(os.getpid()))\n"
        f"    exec({code!r})\n"
    )
    return {"PYTHONPATH": str(folder)}


def imported_modules(stderr):
    """What PYTHONPROFILEIMPORTTIME reported after the interpreter's own start, and the rest of stderr."""
    names = re.findall(r"(?m)^import time:.*\| +([\w.]+)$", stderr.partition("| site\n")[2])
    return set(names), re.sub(r"(?m)^import time:.*\n", "", stderr)


class Repo:
    insists_on_server = False  # Whether a hook that answers itself fails the test.

    def __init__(self, root):
        self.root = Path(root)
        self.prefix = []

    @classmethod
    def create(cls, root):
        root.mkdir()
        made = cls(root)
        made.git("init", "-q")
        return made

    def __truediv__(self, path):
        return self.root / path

    @property
    def state(self):
        return Path(find_checkout(str(self.root)).state_dir)

    def git(self, *arguments):
        return subprocess.check_output(["git", *map(str, arguments)], cwd=self.root, text=True).strip()

    def commit(self, message="work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def worktree(self, branch):
        self.git("worktree", "add", "-q", "-b", branch, self.root.parent / branch)
        return Repo(self.root.parent / branch)

    def clone(self, *options):
        self.git("clone", "-q", *options, ".", self.root.parent / "clone")
        return Repo(self.root.parent / "clone")

    def link(self, name, target):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).unlink(missing_ok=True)
        (self / name).symlink_to(os.path.relpath(self / target, (self / name).parent))

    def follow(self, message):
        """Run, to the letter, each command that a refusal gives as its remedy."""
        commands = re.findall(r"(?:run|then|with) `((?:git|majordomus) [^`]+)`", message)
        assert commands, message
        for command in commands:
            subprocess.run(command, shell=True, cwd=self.root, check=True, capture_output=True)

    def write(self, files):
        for name, content in files.items():
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, name):
        return (self / name).read_bytes().decode()

    def policy(self, *lines):
        """Add top-level keys, in place of any that the policy has under those names."""
        keys, kept, dropping = tuple(line.partition(":")[0] + ":" for line in lines), [], False
        for line in self.read(".ai/repo/policy.yaml").splitlines():
            dropping = line.startswith(keys) or (dropping and line.startswith(" "))
            if not dropping:
                kept.append(line)
        self.write({".ai/repo/policy.yaml": "\n".join([*kept, *lines, ""])})

    def snapshot(self, *without):
        return {
            str(path.relative_to(self.root)): os.readlink(path) if path.is_symlink() else path.read_bytes()
            for path in self.root.rglob("*")
            if (path.is_symlink() or path.is_file()) and path.relative_to(self.root).parts[0] not in (".git", *without)
        }

    def run(self, *arguments, code=0, stdin="", session=None, folder=".", env=None):
        variables = {**os.environ, **({"MAJORDOMUS_SESSION": session} if session else {}), **(env or {})}
        is_hook = arguments[:2] == ("capture", "session")
        if is_hook:
            variables["PYTHONPROFILEIMPORTTIME"] = "1"
        done = subprocess.run(
            [*self.prefix, MAJORDOMUS, *map(str, arguments)],
            cwd=self / folder,
            env=variables,
            input=stdin if isinstance(stdin, bytes) else stdin.encode(),
            capture_output=True,
            timeout=120,
        )
        done.out, done.err = done.stdout.decode(), done.stderr.decode()
        if is_hook:
            done.imported, done.err = imported_modules(done.err)
            assert "majordomus.capture" in done.imported
            done.by_server = "majordomus.hooks.in_process" not in done.imported
            assert done.by_server or not self.insists_on_server, "the server did not answer"
        assert code in (None, done.returncode), done.out + done.err
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).out)

    def refusal(self, *arguments, **options):
        """The one line of a command that must fail, and write nothing."""
        before = self.snapshot()
        error = self.run(*arguments, code=1, **options).err
        assert error.count("\n") == 1 and "unexpected" not in error.partition(";")[0][:24], error
        assert self.snapshot() == before
        return error

    def session(self, name, provider="claude-code", pid=None):
        session = Session(self, name, provider, pid)
        session.briefing = session.start()
        return session

    @contextlib.contextmanager
    def server(self, env=None):
        """Gives the pid of a server, which stays for as long as the block lasts."""
        pid = self.json("serve", "ensure", env=env)["pid"]
        with wire.send(Lease.read(str(self.state)), "GET", "/attach", 30) as client:
            assert b" 200 " in client.recv(4096)
            yield pid

    def peers(self):
        return {peer["session"]: peer for peer in self.json("peers")["peers"]}

    def sql(self, statement, *values):
        with contextlib.closing(sqlite3.connect(self.state / "state.db", timeout=30)) as db, db:
            return db.execute(statement, values).fetchall()

    def faults(self):
        log = self.state / "faults.log"
        return log.read_text() if log.exists() else ""

    @contextlib.contextmanager
    def read_only(self, folder):
        paths = {path: path.stat().st_mode for path in (folder, *folder.iterdir())}
        for path, mode in paths.items():
            path.chmod(mode & ~0o222)
        self.prefix = [needs("setpriv"), "--bounding-set=-dac_override", "--"] if os.geteuid() == 0 else []
        try:
            yield
        finally:
            self.prefix = []
            for path, mode in paths.items():
                path.chmod(mode)


class Session:
    """An agent's hooks, with the payloads that its provider sends."""

    def __init__(self, repo, name, provider="claude-code", pid=None):
        self.repo, self.name, self.provider, self.pid = repo, name, provider, pid

    def hook(self, event, **fields):
        payload = json.dumps({"session_id": self.name, "cwd": str(self.repo.root), **fields})
        arguments = ("capture", "session", "--provider", self.provider, "--event", event)
        done = self.repo.run(*arguments, stdin=payload, env={"CLAUDE_PID": str(self.pid or os.getpid())})
        return json.loads(done.out) if done.out else {}

    def told(self, event, **fields):
        reply = self.hook(event, **fields)
        if self.provider == "opencode":
            return reply.get("majordomus", {}).get("text", "")
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def activity(self, name, **fields):
        """One of the events that share a shim, by the provider's name for it. Returns what the model was told."""
        return self.told("activity", hook_event_name=name, **fields)

    def start(self, source="startup"):
        return self.told("start", source=source) or self.told("prompt")

    def edit(self, path, content="changed\n", replaced=""):
        """Returns what the model was told, and whether the edit went ahead."""
        if self.provider == "opencode":
            if reply := self.hook("edit", args={"filePath": path, "oldString": replaced}):
                return reply["majordomus"]["denial"], False
            self.repo.write({path: content})
            return self.told("activity", type="tool.after", tool="edit"), True
        tool = {"file_path": str(self.repo / path), "old_string": replaced}
        if self.provider == "codex":
            tool = {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n-{replaced}\n+x\n*** End Patch"}
        reply = self.hook("edit", tool_input=tool, hook_event_name="BeforeTool")
        detail = reply.get("hookSpecificOutput", {})
        if "deny" in (reply.get("decision"), detail.get("permissionDecision")):
            return reply.get("reason") or detail["permissionDecisionReason"], False
        self.repo.write({path: content})
        if self.provider == "gemini":
            return self.told("edit", tool_input=tool, hook_event_name="AfterTool"), True
        return detail.get("additionalContext", ""), True

    def run(self, *arguments, **options):
        return self.repo.run(*arguments, session=self.name, **options)

    def announce(self, intent, *scope):
        return self.repo.json("announce", intent, "--scope", *scope, session=self.name)

    def hand_over(self, next_action):
        return self.run("handover", "--objective", "the aim", "--state", "half done", "--next", next_action)


class Sleepers(contextlib.ExitStack):
    """Processes that stand for agents, and can be killed."""

    def start(self):
        process = self.enter_context(subprocess.Popen(["sleep", "600"]))
        self.callback(process.kill)
        return process
