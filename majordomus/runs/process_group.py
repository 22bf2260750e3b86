"""A command and all that it starts, which never outlive the process that started them."""

import os
import signal
import subprocess
from collections.abc import Mapping
from typing import Self

GRACE_SECONDS = 2  # From SIGTERM to SIGKILL.

# The command names its own group to the watcher, so there is no moment at which it runs unwatched.
_LAUNCHER = 'echo $$ >&0; exec /bin/sh -c "$1" </dev/null'
# Its input ends only when the caller has died. It stops once the group is empty, since the id is then free for reuse.
_WATCHER = f"""
read -r group || exit
read -r _
kill -s TERM -- "-$group" || exit
tenths={GRACE_SECONDS * 10}
while [ $((tenths -= 1)) -ge 0 ]; do sleep 0.1; kill -s 0 -- "-$group" || exit; done
kill -s KILL -- "-$group"
"""


class ProcessGroup:
    """The `with` block starts the command, and its end kills whatever is left."""

    def __init__(self, command: str, folder: str, variables: Mapping[str, str]) -> None:
        self._command, self._folder, self._variables = command, folder, variables
        self._is_empty = False

    def __enter__(self) -> Self:
        self._watcher = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHER],
            cwd="/",
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            # In its own session, a command that prompts on the terminal fails. In a mere group it would hang.
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", _LAUNCHER, "sh", self._command],
                cwd=self._folder,
                env={**os.environ, **self._variables},
                stdin=self._watcher.stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except BaseException:
            self._dismiss_watcher()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._shell:
            self.send(signal.SIGKILL)
        self._dismiss_watcher()

    @property
    def output(self) -> int:
        assert self._shell.stdout
        return self._shell.stdout.fileno()

    def exit_code(self) -> int | None:
        """The exit code as a shell reports it. None while the command runs."""
        code = self._shell.poll()
        return 128 - code if code is not None and code < 0 else code

    def is_empty(self) -> bool:
        self._shell.poll()  # A zombie still counts as a member.
        self.send(0)
        return self._is_empty

    def send(self, number: int) -> None:
        if not self._is_empty:
            try:
                os.killpg(self._shell.pid, number)
            except (ProcessLookupError, PermissionError):  # macOS raises the latter for a group of zombies.
                self._is_empty = True

    def _dismiss_watcher(self) -> None:
        with self._watcher:
            self._watcher.kill()
