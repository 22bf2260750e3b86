"""An agent's end of `majordomus mcp`, and plain HTTP."""

import http.client
import itertools
import json
import os
import subprocess
from urllib.parse import urlsplit

from tests.support import MAJORDOMUS

MODERN = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": {"name": "editor", "version": "1"},
    "io.modelcontextprotocol/clientCapabilities": {},
}


class Client:
    def __init__(self, repo, legacy=None, env=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen([MAJORDOMUS, "mcp"], cwd=repo.root, env=os.environ | (env or {}), **pipes)
        self._numbers, self._meta = itertools.count(), {} if legacy else MODERN
        if legacy:
            info = {"name": "editor", "version": "1"}
            self.opening = self.ask("initialize", protocolVersion=legacy, capabilities={}, clientInfo=info)
            self.process.stdin.write(b'{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        else:
            self.opening = self.ask("server/discover")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def exchange(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()
        return json.loads(self.process.stdout.readline())

    def ask(self, method, meta=None, **params):
        message = {"jsonrpc": "2.0", "id": next(self._numbers), "method": method}
        reply = self.exchange(json.dumps(message | {"params": params | {"_meta": self._meta | (meta or {})}}).encode())
        assert reply["id"] == message["id"]
        return reply.get("result") or reply

    def call(self, tool, meta=None, **arguments):
        """The tool's JSON, or its error as text."""
        result = self.ask("tools/call", meta, name=tool, arguments=arguments)
        assert "content" in result, result
        text = result["content"][0]["text"]
        return text if result.get("isError") else json.loads(text)


def open_request(url, body=None, **headers):
    place = urlsplit(url)
    connection = http.client.HTTPConnection(place.netloc, timeout=30)
    fields = {"Content-Type": "application/json"} | {name.replace("_", "-"): value for name, value in headers.items()}
    content = None if body is None else json.dumps(body)
    connection.request("GET" if body is None else "POST", url.partition(place.netloc)[2], content, fields)
    return connection.getresponse()


def fetch(url, body=None, **headers):
    reply = open_request(url, body, **headers)
    text = reply.read().decode()
    return reply.status, json.loads(text) if "json" in reply.headers.get("content-type", "") else text
