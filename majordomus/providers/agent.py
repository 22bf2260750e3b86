"""A provider that runs in a terminal: it has hooks, sessions and a wrapper."""

from __future__ import annotations

import os

from majordomus.errors import Refusal
from majordomus.processes import Process, ancestors
from majordomus.providers.base import Provider
from majordomus.providers.events import Edit, Event, Kind, Manners, Origin, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Payload = Mapping[str, Any]

EVENTS = ("start", "prompt", "edit", "compact", "end")
PROBE = "majordomus_probe"  # `doctor` sends a payload with this key, to see that a hook is reached.


class Agent(Provider):
    folder: str
    hooks_file: str
    # (our event, the provider's event, matcher). Never reorder or change these: Codex trusts them by hash.
    hooks: Sequence[tuple[str, str, str | None]]
    time_limit = end_time_limit = 10

    manners = Manners()
    session_variable: str | None = None
    marker_variable: str | None = None  # Set in the commands that the agent runs.

    prompt_arguments: tuple[str, ...] = ()
    prompt_prefix = ""
    subfolder_option: str | None = None  # Loads `hooks_file` where the agent would not.
    finds_hooks_from_subfolder = False

    def shim(self, event: str) -> str:
        return f"{self.folder}/hooks/majordomus-session-{event}"

    def hook_command(self, event: str) -> str:
        """Finds the shim wherever the repository is, and does nothing where there is none."""
        raise NotImplementedError

    def hook_groups(self) -> list[tuple[str, str, dict[str, Any]]]:
        """(our event, the provider's event, its entry in `hooks_file`)."""
        groups = []
        for event, name, matcher in self.hooks:
            timeout = self.end_time_limit if event == "end" else self.time_limit
            group = {"hooks": [{"type": "command", "command": self.hook_command(event), "timeout": timeout}]}
            groups.append((event, name, {"matcher": matcher, **group} if matcher else group))
        return groups

    def hooks_obstacle(self, root: str, main_root: str) -> str | None:
        """The setting that turns our hooks off, and the remedy. Settings that make no sense are a Refusal."""
        return None

    def server_obstacle(self, root: str, main_root: str) -> str | None:
        """Likewise for our MCP server."""
        return None

    def trust_gap(self, root: str, main_root: str) -> str | None:
        """Why it would not run this checkout's hooks for this user yet, and the remedy."""
        return None

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        """Asked from a hook: the agent's process, and whether it serves this session alone."""
        return next(iter(ancestors(1, origin.parent)), None), True

    def session_in_call(self, meta: Payload) -> str | None:
        """The session that an MCP call's `_meta` names."""
        return None

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        """The session that a command with this environment runs in: '' if unnamed, None if not in this agent."""
        session = variables.get(self.session_variable or "", "")
        return session if session or variables.get(self.marker_variable or "") else None

    def parse(self, hook: Kind, payload: Payload) -> Event | None:
        """None for a call that reports nothing."""
        session, folder = payload.get("session_id"), payload.get("cwd", ".")
        if not isinstance(session, str) or not 0 < len(session) <= 200 or not session.isprintable():
            raise Refusal("the payload has no usable session_id")
        if not isinstance(folder, str):
            raise Refusal("the payload has no usable cwd")
        if not self.is_real(hook, payload):
            return None
        kind: Kind = "edited" if hook == "edit" and self.edit_is_done(payload) else hook
        edits = self.edits({"cwd": ".", **payload}) if kind == "edit" else []
        return Event(kind, session, folder, payload.get("source") in ("resume", "compact"), tuple(edits))

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        if reply.denies:
            return self.denial_reply(reply.text)
        return self.context_reply("edit" if event.kind == "edited" else event.kind, reply.text) if reply.text else None

    def is_real(self, event: str, payload: Payload) -> bool:
        return True

    def edits(self, payload: Payload) -> list[Edit]:
        tool = payload["tool_input"]
        path = tool.get("file_path") or tool.get("notebook_path")
        replaced = "\n".join(change.get("old_string", "") for change in tool.get("edits", [tool]))
        return [Edit(os.path.join(payload["cwd"], path), replaced, tool.get("content"))] if path else []

    def edit_is_done(self, payload: Payload) -> bool:
        return False

    def context_reply(self, event: str, text: str) -> dict[str, object]:
        name = [name for ours, name, _ in self.hooks if ours == event][-1]
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}

    def denial_reply(self, reason: str) -> dict[str, object]:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def shim_from_root(folder: str, shim: str) -> str:
    """POSIX shell that climbs from `folder` to its checkout's root, and starts no process to do so."""
    return (
        f"cd -P {folder} || exit 0; "
        'until [ -e .git ] || [ "$PWD" = / ]; do cd .. || exit 0; done; '
        f"[ ! -r {shim} ] || . ./{shim}"
    )
