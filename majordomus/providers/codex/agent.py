"""What Codex CLI's hooks send and are told, and how its sessions are recognised."""

from collections.abc import Mapping

from majordomus.processes import Process, arguments
from majordomus.providers.agent import Payload, calling_process
from majordomus.providers.codex.patches import patch_edits
from majordomus.providers.events import Edit, Event, Kind, Manners, Origin, Reply
from majordomus.providers.formats import claude_payloads

# Never change these, nor their command: Codex trusts a hook by its hash, so every user's would be turned off.
HOOK_DEFINITIONS = (
    ("start", "SessionStart", None, 10),
    ("prompt", "UserPromptSubmit", None, 10),
    ("edit", "PreToolUse", "Edit|Write", 10),
    ("compact", "PreCompact", None, 10),
    ("end", "SessionEnd", None, 3),
)


class Codex:
    id = "codex"
    program = "codex"
    manners = Manners()

    def parse(self, hook: Kind, payload: Payload) -> Event | None:
        def edits(tool: Payload, folder: str) -> list[Edit]:
            return patch_edits(tool["command"], payload.get("workspace_cwd") or folder)

        return claude_payloads.parse_event(hook, payload, edits)

    def reply(self, event: Event, reply: Reply) -> dict[str, object] | None:
        return claude_payloads.word_reply(event, reply, HOOK_DEFINITIONS)

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        process = calling_process(origin)
        try:
            return process, process is not None and "app-server" not in arguments(process.pid)
        except OSError:
            return None, False

    def session_in(self, variables: Mapping[str, str]) -> str | None:
        return variables.get("CODEX_SESSION_ID") or None

    def session_in_call(self, meta: Payload) -> str | None:
        return meta.get("sessionId")

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return True
