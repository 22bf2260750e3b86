"""One headless run of an agent."""

import subprocess

from .waiting import TIMEOUT, wait_until


class HeadlessRun:
    def __init__(self, command, cwd, env, folder):
        # Files, not pipes: a child that outlives the agent would hold a pipe open.
        self._stdout, self._stderr = folder / "stdout", folder / "stderr"
        with self._stdout.open("wb") as stdout, self._stderr.open("wb") as stderr:
            self._process = subprocess.Popen(
                command,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.poll()

    @property
    def stdout(self):
        return self._stdout.read_text(encoding="utf-8", errors="replace")

    @property
    def stderr(self):
        return self._stderr.read_text(encoding="utf-8", errors="replace")

    @property
    def text(self):
        return self.stdout + self.stderr

    def wait(self, timeout=TIMEOUT):
        wait_until(lambda: self.returncode is not None, timeout, lambda: f"still running:\n{self.text}")
        return self
