"""Commands and streams that wait. Each is timed from the change that it waits for until it has shown it."""

import os
import pty
import random
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import running
from commands import plan_one
from lab import require
from serving import request
from timing import Case


class _Delay(Case):
    """`waiter` is a context manager. It gives the function that makes the change, and one that waits to see it."""

    def __init__(self, name, scene, waiter, expected):
        super().__init__(name, None, expected, repo=scene, prepare=scene.rewind)
        self._waiter = waiter

    def sample(self, _):
        with self._waiter() as (change, seen):
            time.sleep(1 + random.random() / 2)  # Long enough to start, and out of step with its polling.
            change()
            began = time.perf_counter()
            output = seen()
            return time.perf_counter() - began, output


def rows(scene, url):
    yield _FirstBoard(scene)
    yield _Delay("`task next --wait`, after `task add`", scene, lambda: _next_task(scene), "Receipts")
    for path in ("/events", "/events/pulse"):
        yield _Delay(f"`GET {path}`, after a decision", scene, lambda path=path: _events(url, path), "added")
    with running.with_a_command(scene):
        yield _Delay("`run show --follow`, after the run's end", scene, lambda: _follow(scene, url), "cancelled")
        yield _Delay("`GET /events?run=ID`, after the run's end", scene, lambda: _run_events(scene, url), "cancelled")
        yield _Cancelling(scene, url)


class _FirstBoard(Case):
    def __init__(self, scene):
        super().__init__("`peers --watch`, first board", None, "away-1", repo=scene)

    def sample(self, _):
        screen, terminal = pty.openpty()
        began, drawn = time.perf_counter(), b""
        with _started(self.repo, "peers", "--watch", output=terminal), open(screen, "rb", buffering=0) as frames:
            os.close(terminal)
            while b"Ctrl-C ends it" not in drawn:
                drawn += frames.read(1 << 16)
            return time.perf_counter() - began, drawn.decode(errors="replace")


class _Cancelling(Case):
    def __init__(self, scene, url):
        super().__init__("`POST /cockpit/do/run_cancel`, of a live run", None, "cancelled", repo=scene)
        self._url = url

    def sample(self, _):
        with _live_run(self.repo) as number:
            began = time.perf_counter()
            output = request(self._url, "POST", "/cockpit/do/run_cancel", {"id": number})
            return time.perf_counter() - began, output


@contextmanager
def _next_task(scene):
    plan_one(scene)
    scene.sql("DELETE FROM tasks WHERE intent = 'Invoices'")
    with _started(scene, "task", "next", "--wait", "30") as waiting:
        yield lambda: scene.majordomus("task", "add", "Receipts", "--scope", "lib", session=None), waiting.stdout.read


@contextmanager
def _events(url, path):
    with _stream(url, path) as lines:
        decide = {"what": "Use UTC", "why": "Clocks differ"}
        yield lambda: request(url, "POST", "/api/v1/decision", decide), lambda: _line_with(lines, '"decision"')


@contextmanager
def _follow(scene, url):
    with _live_run(scene) as number, _started(scene, "run", "show", str(number), "--follow") as following:
        yield lambda: _cancel(url, number), following.stdout.read


@contextmanager
def _run_events(scene, url):
    with _live_run(scene) as number, _stream(url, f"/events?run={number}") as lines:
        yield lambda: _cancel(url, number), lambda: _line_with(lines, '"ended"')


def _cancel(url, number):
    request(url, "POST", "/api/v1/run_cancel", {"id": number})


@contextmanager
def _live_run(scene):
    with _started(scene, "run", "start", "slow") as starter:
        require("begun\n" in starter.stdout, "the run did not begin")
        [(number,)] = scene.sql("SELECT max(id) FROM runs")
        yield number


@contextmanager
def _started(scene, *arguments, output=subprocess.PIPE):
    variables = scene.lab.environment | {"MAJORDOMUS_SESSION": "me", "TERM": "xterm", "COLUMNS": "200", "LINES": "200"}
    with subprocess.Popen(
        ["majordomus", *arguments], cwd=scene.root, env=variables, stdout=output, stderr=subprocess.STDOUT, text=True
    ) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def _stream(url, path):
    address = urlsplit(url)
    with closing(HTTPConnection(address.netloc, timeout=30)) as connection:
        connection.request("GET", address.path + path)
        with connection.getresponse() as response:
            yield response


def _line_with(lines, text):
    return next((line.decode() for line in lines if text.encode() in line), "")
