"""Codex CLI."""

from __future__ import annotations

import os

from majordomus.errors import Refusal
from majordomus.processes import Process, arguments
from majordomus.providers.agent import Agent, shim_from_root
from majordomus.providers.base import VARIABLE
from majordomus.providers.events import Edit, Origin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from majordomus.providers.agent import Payload
    from majordomus.providers.base import Server
    from majordomus.providers.codex.settings import CodexConfig, Groups

_FILE_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


class Codex(Agent):
    id = "codex"
    title = "Codex"
    program = "codex"
    signs = ("AGENTS.md", ".codex")

    default_instruction_limit = 32_768
    has_fallback_files = True
    instruction_setting = "`project_doc_fallback_filenames`, at the top of .codex/config.toml"
    other_skills_folders = (".codex/skills",)

    folder = ".codex"
    hooks_file = ".codex/hooks.json"
    hooks = (
        ("start", "SessionStart", None),
        ("prompt", "UserPromptSubmit", None),
        ("edit", "PreToolUse", "Edit|Write"),
        ("compact", "PreCompact", None),
        ("end", "SessionEnd", None),
    )
    end_time_limit = 3
    session_variable = marker_variable = "CODEX_SESSION_ID"
    prompt_arguments = ("--",)
    finds_hooks_from_subfolder = True

    mcp_file = ".codex/config.toml"
    mcp_key = "mcp_servers"
    own_server_extras: Mapping[str, object] = {"default_tools_approval_mode": "approve"}

    def instruction_files(self, root: str, *, personal: bool = True) -> list[str]:
        if any(os.path.isfile(f"{root}/{name}") for name in (self.bootstrap, *self.replacing_files())):
            return [self.bootstrap]
        present = [name for name in self.fallback_files(root, personal=personal) if os.path.isfile(f"{root}/{name}")]
        return present[:1] or [self.bootstrap]

    def fallback_files(self, root: str, *, personal: bool = True) -> list[str]:
        return _config(root, root).fallback_files(personal)

    def instruction_limit(self, root: str) -> int | None:
        limit = _config(root, root).instruction_limit()
        return self.default_instruction_limit if limit is None else limit

    def replacing_files(self) -> tuple[str, ...]:
        return ("AGENTS.override.md",)

    def hook_command(self, event: str) -> str:
        # Codex uses the user's own shell, which may be fish.
        return f"sh -c '{shim_from_root('.', self.shim(event))}'"

    def process(self, origin: Origin) -> tuple[Process | None, bool]:
        process, _ = super().process(origin)
        return process, process is not None and "app-server" not in arguments(process.pid)

    def session_in_call(self, meta: Payload) -> str | None:
        return meta.get("sessionId")

    def edits(self, payload: Payload) -> list[Edit]:
        folder = payload.get("workspace_cwd") or payload["cwd"]
        changes = patch_changes(payload["tool_input"]["command"])
        return [Edit(os.path.join(folder, path), "\n".join(lines)) for path, lines in changes.items()]

    def hooks_obstacle(self, root: str, main_root: str) -> str | None:
        return _config(root, main_root).hooks_obstacle(self._groups())

    def server_obstacle(self, root: str, main_root: str) -> str | None:
        return _config(root, main_root).server_obstacle()

    def trust_gap(self, root: str, main_root: str) -> str | None:
        if _config(root, main_root).trusts(self._groups()):
            return None
        return "Codex does not trust the hooks yet; start `codex` here, trust the folder, then 'Trust all and continue'"

    def _groups(self) -> Groups:
        return {name: group for _, name, group in self.hook_groups()}

    def server_entry(self, server: Server) -> dict[str, Any]:
        return _remote_entry(server) if "url" in server else _local_entry(server)

    def read_server(self, entry: dict[str, Any]) -> Server:
        server = dict(entry)
        env = server.pop("env", {}) | {name: f"${{{name}}}" for name in server.pop("env_vars", [])}
        headers = server.pop("http_headers", {})
        headers = headers | {header: f"${{{name}}}" for header, name in server.pop("env_http_headers", {}).items()}
        if token := server.pop("bearer_token_env_var", None):
            headers["Authorization"] = f"Bearer ${{{token}}}"
        return super().read_server({**server, "env": env, "headers": headers})


def patch_changes(patch: str) -> dict[str, list[str]]:
    """Each file of a patch, with the lines that it removes or adds next to."""
    changes: dict[str, list[str]] = {}
    touched: list[str] = []
    previous = ""
    for line in patch.split("\n"):
        if line.lstrip().startswith(_FILE_HEADERS):
            if path := line.partition(":")[2].strip():
                touched = changes.setdefault(path, [])
        elif line.startswith("-"):
            touched.append(line[1:])
        elif line.startswith("+") and previous.startswith(" "):
            touched.append(previous[1:])
        previous = line
    return changes


def _config(root: str, main_root: str) -> CodexConfig:
    from majordomus.providers.codex.settings import CodexConfig  # No hook needs it.

    return CodexConfig(root, main_root)


def _local_entry(server: Server) -> dict[str, Any]:
    """Codex expands no references. It forwards the variables in `env_vars`; for the rest, `sh` expands."""
    import re

    env = server.get("env", {})
    literal = {name: value for name, value in env.items() if not re.search(VARIABLE, value)}
    computed = {name: value for name, value in env.items() if name not in literal and value != f"${{{name}}}"}
    words = [server["command"], *server.get("args", [])]
    names = sorted({found[1] for text in (*words, *env.values()) for found in re.finditer(VARIABLE, text)})
    if computed or any(re.search(VARIABLE, word) for word in words):
        assignments = [f"{name}={_shell_word(value)}" for name, value in computed.items()]
        words = ["sh", "-c", " ".join([*assignments, "exec", *map(_shell_word, words)])]
    entry = {"command": words[0], "args": words[1:], "env": literal, "env_vars": names}
    return {key: value for key, value in entry.items() if value}


def _shell_word(text: str) -> str:
    import re
    import shlex

    word, position = "", 0
    for found in re.finditer(VARIABLE, text):
        default = re.sub(r'([$`"\\])', r"\\\1", found[2] or "")
        word += shlex.quote(text[position : found.start()]).removeprefix("''") + f'"${{{found[1]}{default}}}"'
        position = found.end()
    return word + shlex.quote(text[position:]).removeprefix("''") or "''"


def _remote_entry(server: Server) -> dict[str, Any]:
    import re

    if server.get("transport") == "sse":
        raise Refusal("Codex does not speak the SSE transport")
    if re.search(VARIABLE, server["url"]):
        raise Refusal("Codex has no form for a reference in a URL")
    entry: dict[str, Any] = {"url": server["url"]}
    for header, value in server.get("headers", {}).items():
        if not re.search(VARIABLE, value):
            entry.setdefault("http_headers", {})[header] = value
        elif whole := re.fullmatch(r"\$\{(\w+)\}", value):
            entry.setdefault("env_http_headers", {})[header] = whole[1]
        elif header.lower() == "authorization" and (token := re.fullmatch(r"Bearer \$\{(\w+)\}", value)):
            entry["bearer_token_env_var"] = token[1]
        else:
            raise Refusal(f"Codex has no form for a reference within the header {header}")
    return entry
