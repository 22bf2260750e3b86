"""What the drivers share: the environment, the script, launching and cleaning up."""

import abc
import os
import shutil
import tempfile
import uuid
from pathlib import Path

from . import processes
from .headless import HeadlessRun
from .isolation import is_isolated
from .model import PAUSE, FakeModel
from .terminal import READY, Terminal
from .waiting import TIMEOUT, wait_until

NODE_MODULES = (Path(__file__).parents[3] / "test" / "node_modules").resolve()
DUMMY_KEY = "dummy-key-for-the-fake-model"


def _search_path():
    if not (NODE_MODULES / ".bin").is_dir():
        raise RuntimeError(f"{NODE_MODULES} is missing: run `npm ci --prefix test --ignore-scripts`")
    # Without its install script .bin/claude is a stub, so the platform package goes first.
    claude = sorted(NODE_MODULES.glob("@anthropic-ai/claude-code-linux-*"))[:1]
    tools = [Path(found).parent for found in map(shutil.which, ("node", "git")) if found]
    return [*claude, NODE_MODULES / ".bin", *tools, "/usr/bin", "/bin"]


class Agent(abc.ABC):
    name = None
    command = None
    api = None

    def __init__(self, home, path=(), env=None):
        if not is_isolated():
            raise RuntimeError("real agents run only in isolation: use `bash test/isolate.sh pytest ...`")
        folders = dict.fromkeys(map(str, [*path, *_search_path()]))
        self.home = Path(home).resolve()
        self.home.mkdir(parents=True, exist_ok=True)
        self.model = FakeModel(self.api)
        self._owner = uuid.uuid4().hex
        self._scratch = Path(tempfile.mkdtemp(prefix="agent-"))
        self._runs = []
        self._terminals = []
        self.env = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join(folders),
            "TMPDIR": str(self._new_folder()),
            "SHELL": shutil.which("bash"),
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            processes.OWNER_VARIABLE: self._owner,
            **self._variables(),
            **(env or {}),
        }
        self._configure()

    @abc.abstractmethod
    def trust(self, repo):
        """Record what a user who accepted the agent's trust dialogs would have."""

    @abc.abstractmethod
    def write(self, path, text): ...

    @abc.abstractmethod
    def read(self, path): ...

    @abc.abstractmethod
    def shell(self, command): ...

    @abc.abstractmethod
    def mcp(self, server, tool, arguments=None): ...

    @abc.abstractmethod
    def shell_with_approval(self, command):
        """A command that the person is asked about. Call it before the agent starts."""

    @abc.abstractmethod
    def usage_limit(self):
        """Call it before the agent starts."""

    @abc.abstractmethod
    def _variables(self): ...

    @abc.abstractmethod
    def _configure(self):
        """Approve edits and shell commands in the home. Approving MCP servers is left to the project."""

    @abc.abstractmethod
    def _headless_arguments(self, prompt, options): ...

    def launch_line(self, prompt):
        """What starts it in a terminal. `prompt` is one word of shell."""
        return f"{self.command} {prompt}"

    def pause(self):
        return PAUSE

    def script(self, *steps):
        """Queue the model's next replies. A string is a text answer, which ends the turn."""
        self.model.steps.extend(steps)

    def resume(self):
        self.wait_until_paused()
        self.model.resume()

    @property
    def requests(self):
        return list(self.model.requests)

    def wait_for(self, count, timeout=TIMEOUT):
        """Wait until `count` requests have arrived in all, and return the last of those."""
        self._wait(lambda: len(self.requests) >= count, f"request {count}", timeout)
        return self.requests[count - 1]

    def wait_until_paused(self, timeout=TIMEOUT):
        self._wait(lambda: self.model.paused, "pause", timeout)
        return self.requests[-1]

    def start(self, prompt, cwd, options=()):
        command = [self.command, *self._headless_arguments(prompt, options)]
        self._runs.append(HeadlessRun(command, cwd, self.env, self._new_folder()))
        return self._runs[-1]

    def run(self, prompt, cwd, options=(), check=True):
        run = self.start(prompt, cwd, options).wait()
        if check and run.returncode:
            raise AssertionError(f"{self.command} exited with {run.returncode}:\n{run.text}")
        return run

    def terminal(self, cwd, rc="", shell="bash"):
        terminal = Terminal(shell, rc, cwd, self.env, self._new_folder())
        self._terminals.append(terminal)
        terminal.wait_for(READY)
        return terminal

    def pids(self):
        """The agent's own processes: not its shell, its hooks or its MCP servers."""
        return {
            pid
            for pid in processes.started_by(self._owner)
            if any(map(self._is_own_program, processes.program_paths(pid)))
        }

    def kill(self):
        """Crash the agent and drop the rest of its script. Its MCP servers are left as orphans."""
        pids = self.pids()
        processes.kill(pids)
        self.model.abandon_script()
        for run in self._runs:
            if run.pid in pids:
                run.wait()

    def close(self):
        while pids := processes.started_by(self._owner):
            processes.kill(pids)
        for run in self._runs:
            run.wait()
        for terminal in self._terminals:
            terminal.close()
        self.model.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _is_own_program(self, path):
        return path.is_relative_to(NODE_MODULES)

    def _new_folder(self):
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def _wait(self, condition, what, timeout):
        def explain():
            output = "\n".join(source.text[-3000:] for source in self._runs + self._terminals)
            return f"{self.name} sent {len(self.requests)} requests and never reached {what}:\n{output}"

        wait_until(condition, timeout, explain)
