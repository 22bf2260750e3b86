"""A git process and its pipes.

It is started with `posix_spawn`, since `subprocess` takes longer to load than most gits take to run.
"""

import os
import select
import time
from collections.abc import Mapping
from contextlib import suppress

from majordomus.errors import Refusal

_SIGKILL = 9  # On every POSIX system. `signal` is slow to load too.


class GitProcess:
    """It starts at once. If nobody collects its output, it is ended."""

    _owner: int | None = None  # Our own pid, until git has been reaped. A forked copy of us must leave it alone.

    def __init__(self, arguments: list[str], variables: Mapping[str, str], stdin: int | None) -> None:
        program = _find_git(variables)
        (self._output, its_output), (self._errors, its_errors) = os.pipe(), os.pipe()
        streams = [
            (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0) if stdin is None else (os.POSIX_SPAWN_DUP2, stdin, 0),
            (os.POSIX_SPAWN_DUP2, its_output, 1),
            (os.POSIX_SPAWN_DUP2, its_errors, 2),
        ]
        try:
            self._pid = os.posix_spawn(program, ["git", *arguments], variables, file_actions=streams)
            self._owner = os.getpid()
        finally:
            _close(its_output, its_errors, *(() if self._owner else (self._output, self._errors)))

    def collect(self, deadline: float) -> tuple[int, bytes, bytes]:
        """Its exit code, output and errors. If it still runs at `deadline`, it is ended, and that is a TimeoutError."""
        try:
            output, errors = self._read(deadline)
        except BaseException:
            self._end()
            raise
        return self._reap(), output, errors

    def __del__(self) -> None:
        self._end()

    def _read(self, deadline: float) -> tuple[bytes, bytes]:
        """What is ready is read even after the deadline, so a finished git's answer is never discarded."""
        output, errors = bytearray(), bytearray()
        unfinished = {self._output: output, self._errors: errors}
        pipes = select.poll()
        for pipe in unfinished:
            pipes.register(pipe, select.POLLIN)
        while unfinished:
            if not (ready := pipes.poll(max(0, deadline - time.monotonic()) * 1000)):
                raise TimeoutError
            for pipe, _ in ready:
                if chunk := os.read(pipe, 1 << 16):
                    unfinished[pipe].extend(chunk)
                else:
                    pipes.unregister(pipe)
                    del unfinished[pipe]
        return bytes(output), bytes(errors)

    def _end(self) -> None:
        if self._owner == os.getpid():
            with suppress(ProcessLookupError):
                os.kill(self._pid, _SIGKILL)
            self._reap()

    def _reap(self) -> int:
        self._owner = None
        _close(self._output, self._errors)
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])


def _find_git(variables: Mapping[str, str]) -> str:
    """On the caller's PATH, which is not the server's own."""
    for folder in os.get_exec_path(variables):
        if os.path.isfile(program := os.path.join(folder, "git")) and os.access(program, os.X_OK):
            return program
    raise Refusal("git is not on PATH; install it")


def _close(*descriptors: int) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
