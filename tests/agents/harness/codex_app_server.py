"""A client for `codex app-server`, which lists hooks and edits config.toml as Codex's dialogs do."""

import itertools
import json
import subprocess
import threading

from .waiting import TIMEOUT


class AppServer:
    def __init__(self, cwd, env):
        self._process = subprocess.Popen(
            ["codex", "app-server"],
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self._ids = itertools.count(1)
        self._watchdog = threading.Timer(TIMEOUT, self._process.terminate)
        self._watchdog.daemon = True

    def __enter__(self):
        self._watchdog.start()
        self._call("initialize", {"clientInfo": {"name": "test-harness", "version": "0"}})
        return self

    def __exit__(self, *_):
        self._process.communicate()
        self._watchdog.cancel()

    def list_hooks(self, folder):
        return self._call("hooks/list", {"cwds": [str(folder)]})["data"][0]

    def merge_config(self, key, value):
        self._call("config/value/write", {"keyPath": key, "value": value, "mergeStrategy": "upsert"})

    def _call(self, method, params):
        request = {"id": next(self._ids), "method": method, "params": params}
        print(json.dumps(request), file=self._process.stdin, flush=True)
        for message in map(json.loads, self._process.stdout):
            if message.get("id") == request["id"]:
                if "error" in message:
                    raise RuntimeError(f"codex app-server refused {method}: {message['error']}")
                return message["result"]
        raise RuntimeError(f"codex app-server ended without answering {method}")
