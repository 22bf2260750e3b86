"""Talking to `majordomus mcp` as an agent does."""

import json
import subprocess
import time

from lab import require
from timing import Case

_HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}


class Relay:
    def __init__(self, scene, gauge=()):
        self._process = subprocess.Popen(
            [*gauge, "majordomus", "mcp"],
            cwd=scene.root,
            env=scene.lab.environment | {"MAJORDOMUS_SESSION": "me"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
        require(self._process.returncode == 0, f"the relay exited {self._process.returncode}")

    def greet(self):
        return self.ask("initialize", _HELLO)

    def ask(self, method, params):
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(message), file=self._process.stdin, flush=True)
        return self._process.stdout.readline()


def require_result(line):
    reply = json.loads(line or "{}")
    require("result" in reply and not reply["result"].get("isError"), f"the relay answered {line[:400]!r}")


class FirstReply(Case):
    """From starting the relay to its first line; its exit is not timed."""

    def __init__(self, scene):
        super().__init__("`mcp`, first reply", None, "serverInfo", repo=scene, limit=3, verify=require_result)

    def sample(self, gauge):
        began = time.perf_counter()
        with Relay(self.repo, gauge) as relay:
            reply = relay.greet()
            return time.perf_counter() - began, reply
