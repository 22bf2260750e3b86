"""A provider that runs in a terminal: it has hooks, sessions and a wrapper."""

from __future__ import annotations

import os

from majordomus.processes import Process, ancestors
from majordomus.providers.base import Provider

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    Payload = Mapping[str, Any]

EVENTS = ("start", "prompt", "edit", "compact", "end")
PROBE = "majordomus_probe"  # `doctor` sends a payload with this key, to see that a hook is reached.


class Edit:
    """One file that a tool is about to change: some `replaced` text in it, or all of its `content`."""

    def __init__(self, path: str, replaced: str = "", content: str | None = None) -> None:
        self.path, self.replaced, self.content = path, replaced, content


class Agent(Provider):
    folder: str
    hooks_file: str
    # (our event, the provider's event, matcher). Never reorder or change these: Codex trusts them by hash.
    hooks: Sequence[tuple[str, str, str | None]]
    time_limit = end_time_limit = 10

    context_limit = 10_000  # Characters that one hook may hand to the model.
    waits_for_start = True
    starts_again_after_compaction = True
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

    def process(self) -> tuple[Process | None, bool]:
        """Asked from a hook: the agent's process, and whether it serves this session alone."""
        return next(iter(ancestors(1)), None), True

    def session_in_call(self, meta: Payload) -> str | None:
        """The session that an MCP call's `_meta` names."""
        return None

    def is_real(self, event: str, payload: Payload) -> bool:
        return True

    def edits(self, payload: Payload) -> list[Edit]:
        tool = payload["tool_input"]
        path = tool.get("file_path") or tool.get("notebook_path")
        replaced = "\n".join(change.get("old_string", "") for change in tool.get("edits", [tool]))
        return [Edit(os.path.join(payload["cwd"], path), replaced, tool.get("content"))] if path else []

    def edit_is_done(self, payload: Payload) -> bool:
        return False

    def can_inform_before_edit(self) -> bool:
        return True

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
