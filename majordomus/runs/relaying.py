"""Passing a command's output to its log and its caller, in steps that never wait long for either side."""

import os
import select
import time

from majordomus.runs.logs import Writer

_READ = 1 << 16
_WRITE = select.PIPE_BUF  # The most that a writable pipe is sure to take without blocking.


class Relay:
    def __init__(self, source: int, log: Writer | None, echo: int | None) -> None:
        self._source, self._log, self._echo = source, log, echo
        self._unsent = b""
        self._pause = 0.0001
        self.has_ended = False

    def step(self, seconds: float) -> bool:
        """Move some output, waiting at most this long. False if there was none to move."""
        if self._unsent:
            self._send(seconds)
        elif self.has_ended:
            # The command is most likely about to exit, but it may only have closed its output.
            self._pause = min(self._pause * 2, seconds)
            time.sleep(self._pause)
            return False
        elif select.select([self._source], [], [], seconds)[0]:
            chunk = os.read(self._source, _READ)
            self.has_ended = not chunk
            if self._log:
                self._log.write(chunk)
            self._unsent = b"" if self._echo is None else chunk
        else:
            return False
        return True

    def give_up_if_unread(self) -> None:
        """Stop echoing if the reader, such as a pager, takes nothing. For a run that must stop."""
        if self._echo is not None and not select.select([], [self._echo], [], 0.1)[1]:
            self._echo, self._unsent = None, b""

    @property
    def is_waiting_for_the_reader(self) -> bool:
        return bool(self._unsent)

    def _send(self, seconds: float) -> None:
        assert self._echo is not None
        try:
            if select.select([], [self._echo], [], seconds)[1]:
                self._unsent = self._unsent[os.write(self._echo, self._unsent[:_WRITE]) :]
        except BlockingIOError:
            pass
        except OSError:
            self._echo, self._unsent = None, b""  # The reader has gone, as `head` does. The log still gets the rest.
