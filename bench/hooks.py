"""Hooks, called as an agent calls them. They exit 0 whatever happens, so each is judged by its reply or effect."""

import json
import os
import time
import uuid

from lab import require, write
from repositories import source_file
from timing import Case

_COMMAND = {"tool_name": "Bash", "tool_input": {"command": "sed -i s/VALUE/AMOUNT/ app.py"}, "tool_use_id": "call"}
# The events that share one shim, as Claude Code sends them.
ACTIVITY = {
    "before-command": {"hook_event_name": "PreToolUse", **_COMMAND},
    "after-command": {"hook_event_name": "PostToolUse", **_COMMAND, "tool_response": {"stdout": "line\n" * 200}},
    "after-tool": {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_response": "line\n" * 2000},
    "dialog": {"hook_event_name": "PermissionRequest", **_COMMAND},
    "turn-end": {"hook_event_name": "Stop", "last_assistant_message": "Refunds are added."},
    "subagent-start": {"hook_event_name": "SubagentStart", "agent_id": "helper", "agent_type": "general-purpose"},
}
LIMITS = {"start": 2.5, **dict.fromkeys(("prompt", "edit", *ACTIVITY), 1.5)}
LIMIT_WITH_NO_SERVER = 6
OWN_FILE, FREE_FILE = source_file(0), source_file(199)
FILE_CLAIMED_BESIDE, FILE_CLAIMED_AWAY = source_file(40), source_file(60)
FULL_BRIEFING = ("changed file", "Owed: paused task", "Open question", "Next Action", "advanced", "Peer")

_SETTINGS = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/majordomus.json",
    "cursor": ".cursor/hooks.json",
}
# What marks a payload as that agent's own.
_MARKS = {"copilot": {"timestamp": "2025-01-01T12:00:00Z"}, "cursor": {"cursor_version": "2.0"}}
AGENTS = (*_SETTINGS, "opencode")


class Session:
    def __init__(self, scene, name, provider="claude-code", folder=None, pid=None):
        self.name, self.provider = name, provider
        self._lab, self._folder = scene.lab, str(folder or scene.root)
        settings = _SETTINGS.get(provider)
        self._hooks = json.loads((scene.root / settings).read_text())["hooks"] if settings else None
        self._variables = {
            "claude-code": {"CLAUDE_PROJECT_DIR": self._folder, "CLAUDE_PID": str(pid or os.getpid())},
            "gemini": {"GEMINI_PROJECT_DIR": self._folder},
            "copilot": {"COPILOT_PROJECT_DIR": self._folder},
            "cursor": {"CURSOR_PROJECT_DIR": self._folder},
        }.get(provider)

    def send(self, event, gauge=(), path=OWN_FILE):
        name, command = self._hook("activity" if event in ACTIVITY else event)
        details = {
            "start": {"source": "startup"},
            "prompt": {"prompt": "Add refunds to the billing module."},
            "edit": {"args" if self.provider == "opencode" else "tool_input": self._edit(path)},
            "compact": {"trigger": "manual"},
            "end": {"reason": "other"},
            **ACTIVITY,
        }
        payload = {"session_id": self.name, "cwd": self._folder, "hook_event_name": name, **details[event]}
        payload |= _MARKS.get(self.provider, {})
        return self._lab.run([*gauge, "sh", "-c", command], self._folder, json.dumps(payload), self._variables)

    def _hook(self, shim):
        """The agent's name for the event, and the command that it runs."""
        if self.provider == "opencode":  # As our plugin does.
            return shim, f"exec majordomus capture session --provider opencode --event {shim}"
        commands = (
            (name, hook.get("command") or hook["bash"])
            for name, groups in self._hooks.items()
            for hook in groups[0].get("hooks", groups)
            if name != "AfterTool"
        )
        return next((name, command) for name, command in commands if f"majordomus-session-{shim}" in command)

    def _edit(self, path):
        if self.provider in ("copilot", "opencode"):
            return {"path": f"{self._folder}/{path}"}
        if self.provider == "codex":
            return {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n-VALUE\n+AMOUNT\n*** End Patch"}
        return {"file_path": f"{self._folder}/{path}", "old_string": "VALUE", "new_string": "AMOUNT"}


def every_event(scene, provider="claude-code"):
    return [
        start(scene, provider),
        prompt(scene, provider),
        edit(scene, provider, OWN_FILE if provider == "claude-code" else FREE_FILE),
        departure(scene, provider, "compact"),
        departure(scene, provider, "end"),
    ]


def start(scene, provider="claude-code"):
    session = Session(scene, "", provider)

    def verify(_):
        # Deleting it also keeps the number of peers the same for the next sample.
        require(scene.sql("DELETE FROM sessions WHERE session = ? AND briefed RETURNING id", session.name), "no record")

    is_told_at_first_prompt = provider in ("gemini", "copilot")
    expected = () if is_told_at_first_prompt else (f"Server: {scene.server_state}", *FULL_BRIEFING, "Decision")
    return _case(scene, session, "start", ", full briefing", *expected, prepare=lambda: _renew(session), verify=verify)


def prompt(scene, provider="claude-code"):
    session = _settled(scene, provider)
    verify = _stamps(scene, "SELECT seen_at FROM sessions WHERE session = ?", session.name)
    return _case(scene, session, "prompt", "", prepare=lambda: _open(scene, session), verify=verify)


def edit(scene, provider="claude-code", path=OWN_FILE, detail=""):
    session = _settled(scene, provider)
    query = "SELECT edited_at FROM edits JOIN sessions ON id = session_id WHERE session = ? AND path = ?"
    warns = path in (FILE_CLAIMED_BESIDE, FILE_CLAIMED_AWAY)

    def prepare():
        _open(scene, session)
        if warns:
            scene.sql("DELETE FROM notices")  # A warning is given once.

    expected = (f"Overlap on {path}",) if warns else ()
    verify = _stamps(scene, query, session.name, path)
    return _case(scene, session, "edit", detail, *expected, path=path, prepare=prepare, verify=verify)


def warning_edits(scene, detail=""):
    return [
        edit(scene, path=FILE_CLAIMED_AWAY, detail=f"{detail}, warning of a claim in another worktree"),
        edit(scene, path=FILE_CLAIMED_BESIDE, detail=f"{detail}, warning of a claim in this checkout"),
    ]


def activity(scene):
    return [after_command(scene) if event == "after-command" else _activity(scene, event) for event in ACTIVITY]


def _activity(scene, event):
    def prepare():
        scene.sql("DELETE FROM tool_calls")  # Or the turn's end would find the other rows' commands still open.

    if event == "subagent-start":
        return _case(scene, scene.me, event, "", "additionalContext", prepare=prepare)
    verify = _stamps(scene, "SELECT seen_at FROM sessions WHERE session = ?", scene.me.name)
    return _case(scene, scene.me, event, "", prepare=prepare, verify=verify)


def after_command(scene):
    """The file is found after the reply, and that time is not the agent's."""

    def prepare():
        scene.sql("DELETE FROM edits WHERE path = ?", OWN_FILE)
        scene.me.send("before-command")
        write(scene.root / OWN_FILE, f"CHANGED = {time.time()}\n")

    def verify(_):
        deadline = time.monotonic() + 30
        while not scene.sql("SELECT 1 FROM edits WHERE path = ?", OWN_FILE):
            require(time.monotonic() < deadline, "the changed file never joined the edits")
            time.sleep(0.02)

    return _case(scene, scene.me, "after-command", "", prepare=prepare, verify=verify)


def departure(scene, provider, event):
    session = Session(scene, "", provider)

    def prepare():
        _renew(session)
        session.send("start")
        session.send("edit", path=FREE_FILE)
        write(scene.root / FREE_FILE, f"CHANGED = '{session.name}'\n")

    def verify(_):
        [(number, ended)] = scene.sql("DELETE FROM sessions WHERE session = ? RETURNING id, ended_at", session.name)
        require(scene.sql("DELETE FROM handovers WHERE session_id = ? RETURNING id", number), "no derived handover")
        require(bool(ended) == (event == "end"), f"ended_at is {ended}")

    return _case(scene, session, event, ", deriving a handover", prepare=prepare, verify=verify)


def _case(scene, session, event, detail, *expected, path=OWN_FILE, **options):
    name = f"{event} hook{detail}" + ("" if session.provider == "claude-code" else f" ({session.provider})")
    case = Case(name, lambda gauge: session.send(event, gauge, path), *expected, repo=scene, **options)
    case.runs_status = event in ("start", "compact", "end")
    if scene.server_state == "ready":
        case.limit = LIMITS.get(event)
    else:
        case.name, case.limit = f"{name}, no server", LIMIT_WITH_NO_SERVER
    return case


def _renew(session):
    session.name = str(uuid.uuid4())


def _settled(scene, provider):
    return scene.me if provider == "claude-code" else Session(scene, f"me-{provider}", provider)


def _open(scene, session):
    if not scene.sql("SELECT 1 FROM sessions WHERE session = ?", session.name):
        session.send("start")
        session.send("prompt")


def _stamps(scene, query, *values):
    """A check that the call has moved a stored time past that of the call before."""
    last = time.time()

    def verify(_):
        nonlocal last
        rows = scene.sql(query, *values)
        require(rows and rows[0][0] > last, "the hook recorded nothing")
        last = rows[0][0]

    return verify
