"""What a server costs while nothing happens."""

import os
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

from lab import require
from report import verdict_of
from serving import request, server_megabytes

_PAGES, _SECONDS, _MOST_PERCENT, _MOST_MEGABYTES = 20, 15, 2, 100
_NAME = f"an idle server with {_PAGES} open pages"


def run(scene, timer, table):
    """Each page has a stream of its own, as if it were in another browser."""
    if not timer.wants(_NAME) or not Path("/proc/self/stat").exists():
        return
    scene.rewind()
    server = scene.server()
    address = urlsplit(server["url"])
    with ExitStack() as streams:
        for _ in range(_PAGES):
            request(server["url"], "GET", "/cockpit", {})
            connection = streams.enter_context(closing(HTTPConnection(address.netloc, timeout=30)))
            connection.request("GET", f"{address.path}/events/pulse")
            require(streams.enter_context(connection.getresponse()).status == 200, "a stream was refused")
        before = _processor_seconds(server["pid"])
        time.sleep(_SECONDS)
        percent = (_processor_seconds(server["pid"]) - before) / _SECONDS * 100
        megabytes = server_megabytes(server["pid"], "VmRSS")
    table.line(
        f"{_NAME}: {percent:.1f}% of a core",
        ("", "", f"{megabytes:.0f}", 1),
        f"{_MOST_PERCENT}%, {_MOST_MEGABYTES} MB",
        verdict_of(percent <= _MOST_PERCENT and megabytes <= _MOST_MEGABYTES),
    )


def _processor_seconds(pid):
    """Its own and its finished children's, from proc(5)."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
