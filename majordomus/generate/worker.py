"""A forked process that gets ready for a job while its parent does other work, and then does it on request."""

import marshal
import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

from majordomus.errors import Refusal


class Worker:
    def __init__(self, pid: int, requests: BinaryIO, replies: BinaryIO) -> None:
        self._pid, self._requests, self._replies = pid, requests, replies

    def ask(self, *arguments: Any) -> str | None:
        """The job's result, or its refusal raised here. None if the worker has died."""
        try:
            _send(self._requests, arguments)
            is_refusal, text = marshal.load(self._replies)
        except (OSError, EOFError):
            return None
        if is_refusal:
            raise Refusal(text)
        return str(text)

    def dismiss(self) -> None:
        """End the worker now. A process takes a while to exit, so ending it early saves a wait later."""
        with suppress(ProcessLookupError):
            os.kill(self._pid, signal.SIGKILL)


@contextmanager
def forked_worker(prepare: Callable[[], None], job: Callable[..., str]) -> Iterator[Worker]:
    """Only for a process with one thread and no lock, since the worker inherits what it holds."""
    (request_out, request_in), (reply_out, reply_in) = os.pipe(), os.pipe()
    if not (child := os.fork()):
        try:
            os.close(request_in)  # Or it would never see its parent go.
            os.close(reply_out)
            prepare()
            with open(request_out, "rb") as requests, open(reply_in, "wb") as replies:
                _serve(job, requests, replies)
        finally:
            os._exit(0)
    os.close(request_out)
    os.close(reply_in)
    with open(reply_out, "rb") as replies, open(request_in, "wb") as requests:
        worker = Worker(child, requests, replies)
        try:
            yield worker
        finally:
            worker.dismiss()
            os.waitpid(child, 0)
            with suppress(BrokenPipeError):  # A request to a dead worker is still in the buffer.
                requests.close()


def _serve(job: Callable[..., str], requests: BinaryIO, replies: BinaryIO) -> None:
    while True:
        arguments = marshal.load(requests)
        try:
            _send(replies, (False, job(*arguments)))
        except Refusal as refusal:
            _send(replies, (True, str(refusal)))


def _send(pipe: BinaryIO, message: Any) -> None:
    marshal.dump(message, pipe)
    pipe.flush()
