"""An MCP server as Codex's configuration has it."""

import re
import shlex
from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.formats import mcp_json
from majordomus.providers.formats.mcp_checkout import finding_checkout
from majordomus.providers.formats.mcp_json import REFERENCE
from majordomus.providers.parts import Server


def write_server(server: Server) -> dict[str, Any]:
    server = finding_checkout(server)
    return _remote_entry(server) if "url" in server else _local_entry(server)


def read_server(entry: dict[str, Any]) -> Server:
    server = dict(entry)
    env = server.pop("env", {}) | {name: f"${{{name}}}" for name in server.pop("env_vars", [])}
    headers = server.pop("http_headers", {})
    headers = headers | {header: f"${{{name}}}" for header, name in server.pop("env_http_headers", {}).items()}
    if token := server.pop("bearer_token_env_var", None):
        headers["Authorization"] = f"Bearer ${{{token}}}"
    return mcp_json.read_server({**server, "env": env, "headers": headers})


def _local_entry(server: Server) -> dict[str, Any]:
    """Codex expands no references. It forwards the variables in `env_vars`; for the rest, `sh` expands."""
    env = server.get("env", {})
    literal = {name: value for name, value in env.items() if not re.search(REFERENCE, value)}
    computed = {name: value for name, value in env.items() if name not in literal and value != f"${{{name}}}"}
    words = [server["command"], *server.get("args", [])]
    names = sorted({found[1] for text in (*words, *env.values()) for found in re.finditer(REFERENCE, text)})
    if computed or any(re.search(REFERENCE, word) for word in words):
        assignments = [f"{name}={_shell_word(value)}" for name, value in computed.items()]
        words = ["sh", "-c", " ".join([*assignments, "exec", *map(_shell_word, words)])]
    entry = {"command": words[0], "args": words[1:], "env": literal, "env_vars": names}
    return {key: value for key, value in entry.items() if value}


def _shell_word(text: str) -> str:
    word, position = "", 0
    for found in re.finditer(REFERENCE, text):
        default = re.sub(r'([$`"\\])', r"\\\1", found[2] or "")
        word += shlex.quote(text[position : found.start()]).removeprefix("''") + f'"${{{found[1]}{default}}}"'
        position = found.end()
    return word + shlex.quote(text[position:]).removeprefix("''") or "''"


def _remote_entry(server: Server) -> dict[str, Any]:
    if server.get("transport") == "sse":
        raise Refusal("Codex does not speak the SSE transport")
    if re.search(REFERENCE, server["url"]):
        raise Refusal("Codex has no form for a reference in a URL")
    entry: dict[str, Any] = {"url": server["url"]}
    for header, value in server.get("headers", {}).items():
        if not re.search(REFERENCE, value):
            entry.setdefault("http_headers", {})[header] = value
        elif whole := re.fullmatch(r"\$\{(\w+)\}", value):
            entry.setdefault("env_http_headers", {})[header] = whole[1]
        elif header.lower() == "authorization" and (token := re.fullmatch(r"Bearer \$\{(\w+)\}", value)):
            entry["bearer_token_env_var"] = token[1]
        else:
            raise Refusal(f"Codex has no form for a reference within the header {header}")
    return entry
