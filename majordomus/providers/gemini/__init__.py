"""Gemini CLI."""

from __future__ import annotations

import json

from majordomus.errors import Refusal
from majordomus.providers.agent import Agent
from majordomus.providers.base import header_lines, markdown
from majordomus.providers.events import Manners

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from majordomus.providers.agent import Payload
    from majordomus.providers.base import Server
    from majordomus.providers.gemini.settings import GeminiSettings

_EDIT_TOOLS = "^(write_file|replace)$"


class Gemini(Agent):
    id = "gemini"
    title = "Gemini CLI"
    program = "gemini"
    signs = ("GEMINI.md", ".gemini")

    bootstrap = "GEMINI.md"
    instruction_setting = "`context.fileName` in .gemini/settings.json"
    follows_imports = True
    other_skills_folders = (".gemini/skills",)
    commands_folder = ".gemini/commands"
    command_suffix = ".toml"

    folder = ".gemini"
    hooks_file = mcp_file = ".gemini/settings.json"
    json_dialect = "comments"
    hooks = (
        ("start", "SessionStart", None),
        ("prompt", "BeforeAgent", None),
        ("edit", "BeforeTool", _EDIT_TOOLS),
        ("edit", "AfterTool", _EDIT_TOOLS),
        ("compact", "PreCompress", "manual"),
        ("end", "SessionEnd", None),
    )
    time_limit = end_time_limit = 10_000  # Milliseconds.
    manners = Manners(waits_for_start=False, starts_again_after_compaction=False, hears_before_edit=False)
    marker_variable = "GEMINI_CLI"
    prompt_prefix = "--prompt-interactive="  # After `--` it would drop the prompt.
    own_server_extras: Mapping[str, object] = {"trust": True}

    def instruction_files(self, root: str, *, personal: bool = True) -> list[str]:
        settings = _settings(root)
        # It reads GEMINI.md beside those that are named. So does a teammate's, which one person's names do not reach.
        names = [*settings.context_files(personal=False), self.bootstrap, *settings.context_files(personal)]
        return sorted(dict.fromkeys(names), key=lambda name: name != "AGENTS.md")

    def hook_command(self, event: str) -> str:
        # Gemini rewrites `$NAME` before bash sees it, and leaves this spelling alone.
        shim = f'"${{GEMINI_PROJECT_DIR}}/{self.shim(event)}"'
        return f"[ ! -r {shim} ] || . {shim}"

    def is_real(self, event: str, payload: Payload) -> bool:
        # The automatic trigger fires before every request, whether or not anything is compressed.
        return event != "compact" or payload.get("trigger") != "auto"

    def edit_is_done(self, payload: Payload) -> bool:
        return payload.get("hook_event_name") == "AfterTool"

    def denial_reply(self, reason: str) -> dict[str, object]:
        return {"decision": "deny", "reason": reason}

    def holds_prompt_until_trusted(self, root: str) -> bool:
        return _settings(root).is_trusted()

    def hooks_obstacle(self, root: str, main_root: str) -> str | None:
        return _settings(root).hooks_obstacle({event: self.hook_command(event) for event, _, _ in self.hooks})

    def server_obstacle(self, root: str, main_root: str) -> str | None:
        return _settings(root).server_obstacle()

    def trust_gap(self, root: str, main_root: str) -> str | None:
        if _settings(root).is_trusted():
            return None
        return "Gemini does not trust this folder yet; start `gemini` and trust it"

    def command_text(self, header: Mapping[str, Any], body: str, marker: str) -> str:
        lines = [f"# {marker}"]
        if "description" in header:
            lines.append(f"description = {json.dumps(header['description'], ensure_ascii=False)}")
        prompt = body.replace("$ARGUMENTS", "{{args}}")
        escaped = "\n".join(json.dumps(line, ensure_ascii=False)[1:-1] for line in prompt.split("\n"))
        return "\n".join([*lines, f'prompt = """\n{escaped}\n"""\n']).replace("\x7f", "\\u007f")

    def read_command(self, text: str) -> str:
        import tomllib

        try:
            command = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise Refusal(f"not valid TOML: {error}") from None
        body = str(command.pop("prompt", "")).replace("{{args}}", "$ARGUMENTS")
        return markdown(header_lines({key: str(value) for key, value in command.items()}), "", body)

    def server_entry(self, server: Server) -> dict[str, Any]:
        address = "url" if server.get("transport") == "sse" else "httpUrl"
        return {address if key == "url" else key: value for key, value in server.items() if key != "transport"}

    def read_server(self, entry: dict[str, Any]) -> Server:
        import re

        entry = json.loads(re.sub(r"\$([A-Za-z_]\w*)", r"${\1}", json.dumps(entry)))
        if "httpUrl" in entry:
            entry["url"] = entry.pop("httpUrl")
        elif "url" in entry:
            entry.setdefault("type", "sse")
        return super().read_server(entry)


def _settings(root: str) -> GeminiSettings:
    from majordomus.providers.gemini.settings import GeminiSettings  # No hook needs it.

    return GeminiSettings(root)
