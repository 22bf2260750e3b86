"""A row for every MCP tool, route and page. The server's own lists say whether one was forgotten."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from commands import hand_over, plan_one, reopen
from lab import require
from relay import require_result
from timing import Case

_HANDOVER = {"objective": "Add invoices", "current_state": "Half done", "next_action": "Test it"}
# Arguments, and text that the result must hold. Reads come first.
_CAPABILITIES = {
    "health": ({}, "ready"),
    "briefing": ({}, "Majordomus briefing"),
    "context": ({}, "Next Action"),
    "decisions": ({}, "Amounts are in cents"),
    "evidence": ({}, "builds"),
    "handovers": ({}, "Write the route"),
    "overlap": ({"scope": ["src/p0/m3"]}, "away-0"),
    "peers": ({}, "away-1"),
    "prompts": ({}, "session-start"),
    "questions": ({}, "need approval"),
    "rule": ({"id": "rule-0001"}, "Point 4"),
    "rules": ({}, "rule-0009"),
    "run_list": ({}, "builds"),
    "run_show": ({"id": 1}, "builds"),
    "search": ({"text": "cents"}, "Amounts are in cents"),
    "session": ({"session": "earlier"}, "Write the route"),
    "sessions": ({}, "beside"),
    "task_list": ({}, "The work of beside"),
    "task_show": ({"id": 1}, "The work of me"),
    "worktrees": ({}, "w1"),
    "run_cancel": ({"id": 1}, "builds"),
    "announce": ({"intent": "Add invoices", "scope": ["src/p0/m0"]}, "Add invoices"),
    "answer": ({"id": 1, "answer": "Above 100 euros"}, "Above 100 euros"),
    "decision": ({"what": "Use UTC", "why": "Clocks differ"}, "Use UTC"),
    "question": ({"question": "Which currency?"}, "Which currency?"),
    "tell": ({"peer": "claude-code:beside", "text": "Keep the old route"}, "waiting"),
    "task_add": ({"intent": "Invoices", "scope": ["lib"], "after": [1]}, "waiting"),
    "task_edit": ({"id": 1, "intent": "Invoices"}, "Invoices"),
    "task_next": ({}, "Invoices"),
    "task_release": ({"id": 1}, "paused"),
    "pin": ({"id": 1}, "standing"),
    "retract": ({"id": 1}, "retracted"),
    "task_drop": ({"id": 1}, "dropped"),
    "handover": (_HANDOVER, "Half done"),
    "finish": ({"outcome": "partial"}, "partial"),
}
_PAGES = {
    "/": "Everything this server offers",
    "/cockpit": "away-1",
    "/cockpit/handovers": "Write the route",
    "/cockpit/decisions": "Amounts are in cents",
    "/cockpit/handovers/1": "Write the route",
    "/cockpit/decisions/1": "Choice 0",
    "/cockpit/questions/1": "need approval",
    "/cockpit/search": "Words to look for",
    "/cockpit/sessions": "beside",
    "/cockpit/sessions/1": "Majordomus briefing",
    "/cockpit/plan": "The work of beside",
    "/cockpit/plan/1": "Task 1",
    "/cockpit/runs": "builds",
    "/cockpit/runs/1": "builds",
    "/cockpit/worktrees": "w1",
    "/cockpit/rules": "rule-0009",
    "/cockpit/rules/rule-0001": "Point 4",
    "/cockpit/evidence": "builds",
    "/cockpit/health": "every generated file is current",
    "/manual": "Manual",
    "/manual/commands.md": "majordomus land",
    "/docs": "swagger",
}

# The Cockpit's forms, which take the arguments above, and what each confirms.
_ACTIONS = {
    "answer": "is answered",
    "decision": "is recorded",
    "pin": "is pinned",
    "retract": "is retracted",
    "tell": "is sent",
    "task_add": "is added",
    "task_edit": "is changed",
    "task_release": "is released",
    "task_drop": "is dropped",
}


def tools(scene, relay):
    def row(name, method, params, expected, prepare=None):
        options = {"repo": scene, "prepare": prepare, "verify": require_result}
        return Case(name, lambda _: relay.ask(method, params), expected, **options)

    relay.greet()
    yield row("MCP `tools/list`", "tools/list", {}, "announce")
    yield row("MCP `prompts/get`", "prompts/get", {"name": "session-start"}, "Start a session")
    yield row("MCP `resources/list`", "resources/list", {}, "rule-0009")
    for name in _known([tool["name"] for tool in json.loads(relay.ask("tools/list", {}))["result"]["tools"]]):
        arguments, expected = _CAPABILITIES[name]
        params = {"name": name, "arguments": arguments}
        yield row(f"MCP tool `{name}`", "tools/call", params, expected, _preparation(scene, name))


def routes(scene, url):
    def row(method, path, arguments, expected, prepare=None):
        name = f"`{method} {path}`"
        return Case(name, lambda _: request(url, method, path, arguments), expected, repo=scene, prepare=prepare)

    paths = json.loads(request(url, "GET", "/openapi.json", {}))["paths"]
    for name in _known([path.removeprefix("/api/v1/") for path in paths if path.startswith("/api/v1/")]):
        path = f"/api/v1/{name}"
        yield row(min(paths[path]).upper(), path, *_CAPABILITIES[name], _preparation(scene, name))
    linked = set(re.findall(r'href="/\w+(/cockpit[^"]*)"', request(url, "GET", "/", {})))
    require(linked <= _PAGES.keys(), f"no row for {linked - _PAGES.keys()}; add one to serving.py")
    for path, expected in _PAGES.items():
        yield row("GET", path, {}, expected)
    for name, expected in _ACTIONS.items():
        yield row("POST", f"/cockpit/do/{name}", _CAPABILITIES[name][0], expected, scene.rewind)


def server_megabytes(pid, field="VmHWM"):
    """By default its peak. "VmRSS" gives what it holds now."""
    status = Path(f"/proc/{pid}/status")
    return int(re.search(rf"{field}:\s*(\d+)", status.read_text())[1]) / 1024 if status.exists() else None


def _known(names):
    require(set(names) <= _CAPABILITIES.keys(), f"no row for {names - _CAPABILITIES.keys()}; add one to serving.py")
    return [name for name in _CAPABILITIES if name in names]


def _preparation(scene, name):
    if name in ("task_add", "task_edit", "task_release", "task_drop"):
        return scene.rewind
    prepare = {"answer": reopen, "finish": hand_over, "task_next": plan_one}.get(name)
    return prepare and (lambda: prepare(scene))


def request(url, method, path, arguments):
    address = urlsplit(url)
    query = f"?{urlencode(arguments, doseq=True)}" if arguments and method == "GET" else ""
    body = json.dumps(arguments).encode() if method == "POST" else None
    headers = {"Content-Type": "application/json", "Majordomus-Session": "me"}
    with closing(HTTPConnection(address.netloc, timeout=120)) as connection:
        connection.request(method, address.path + path + query, body, headers)
        response = connection.getresponse()
        text = response.read().decode()
    require(response.status == 200, f"status {response.status}: {text[:400]!r}")
    return text
