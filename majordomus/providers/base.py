"""What every provider has: its files, and their formats. The defaults are the most common forms."""

from __future__ import annotations

import json

from majordomus.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

# An MCP server with the policy's keys: command, args, env, or url, headers, transport.
Server = dict[str, "Any"]

OWN_SERVER = "majordomus"
VARIABLE = r"\$\{([A-Za-z_]\w*)(:-[^}]{0,4096})?\}"


class Provider:
    id: str
    title: str
    program: str
    signs: tuple[str, ...]  # Files that show that a repository uses it.

    bootstrap = "AGENTS.md"
    default_instruction_limit: int | None = None  # Bytes, past which the provider cuts its instructions.
    has_fallback_files = False
    instruction_setting: str | None = None  # Where a repository can name another file for it to read.
    follows_imports = False  # Whether `@file` in an instruction file pulls that file in.
    older_rule_files: tuple[str, ...] = ()

    rules_folder: str | None = None
    rule_suffix = ".md"
    has_rules_on_request = False
    skills_folder = ".agents/skills"
    other_skills_folders: tuple[str, ...] = ()
    commands_folder: str | None = None
    command_suffix = ".md"

    mcp_file: str
    mcp_key = "mcpServers"
    json_dialect = "json"
    own_server_extras: Mapping[str, object] = {}
    # Settings beside the server's own entry, as (file, keys, list item).
    own_server_settings: Sequence[tuple[str, tuple[str, ...], str]] = ()

    def instruction_files(self, root: str, *, personal: bool = True) -> list[str]:
        """The files at the root that it would load, were they there. The bootstrap goes in the first.

        Without `personal`, only the repository's settings count, as they must for what is generated.
        """
        return [self.bootstrap]

    def fallback_files(self, root: str, *, personal: bool = True) -> list[str]:
        """Where `bootstrap` is missing, it reads the first of these that exists."""
        return []

    def instruction_limit(self, root: str) -> int | None:
        """The limit as this person's settings have it. Nothing that is generated may depend on it."""
        return self.default_instruction_limit

    def replacing_files(self) -> tuple[str, ...]:
        """Files whose presence stops it from reading AGENTS.md."""
        return ()

    def rule_header(self, description: str, paths: Sequence[str], on_request: bool) -> list[str]:
        """The lines of a rule's front matter."""
        raise NotImplementedError

    def read_rule_header(self, header: dict[str, Any]) -> tuple[Any, bool]:
        """Take its own keys out of a rule's front matter: the paths, and whether it loads on request."""
        raise NotImplementedError

    def command_text(self, header: Mapping[str, Any], body: str, marker: str) -> str:
        return markdown(header_lines(header), marker, body)

    def read_command(self, text: str) -> str:
        """A command file as Markdown with front matter."""
        return text

    def server_entry(self, server: Server) -> dict[str, Any]:
        entry = {key: value for key, value in server.items() if key != "transport"}
        return {"type": server.get("transport", "http"), **entry} if "url" in server else entry

    def read_server(self, entry: dict[str, Any]) -> Server:
        """The inverse of `server_entry`. Keys that it does not know stay, for the caller to find."""
        server = {key: value for key, value in entry.items() if key != "type" and value not in ({}, [])}
        return {**server, "transport": "sse"} if entry.get("type") == "sse" else server


class EditorProvider(Provider):
    """Editors of the VS Code family, which spell a reference `${env:NAME}`."""

    json_dialect = "comments"
    has_rules_on_request = True

    def instruction_files(self, root: str, *, personal: bool = True) -> list[str]:
        return [self.bootstrap, "CLAUDE.md"]

    def server_entry(self, server: Server) -> dict[str, Any]:
        import re

        def translate(reference: re.Match[str]) -> str:
            if reference[2]:
                raise Refusal(f"{self.title} has no form for the default in ${{{reference[1]}:-...}}")
            return f"${{env:{reference[1]}}}"

        entry: dict[str, Any] = json.loads(re.sub(VARIABLE, translate, json.dumps(super().server_entry(server))))
        return entry

    def read_server(self, entry: dict[str, Any]) -> Server:
        import re

        text = json.dumps(entry)
        if own := re.search(r"\$\{(?!env:|[A-Z_0-9]+\})[^}]*\}", text):
            raise Refusal(f"only {self.title} knows {own[0]}")
        return super().read_server(json.loads(text.replace("${env:", "${")))


def markdown(header: Sequence[str], marker: str, body: str) -> str:
    """The marker goes below the front matter: above it, Claude Code would ignore `paths`."""
    front = "".join(f"{line}\n" for line in ("---", *header, "---")) if header else ""
    return front + (f"<!-- {marker} -->\n\n" if marker else "") + f"{body}\n"


def header_lines(header: Mapping[str, Any]) -> list[str]:
    return [
        f"{key}: {scalar(value) if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in header.items()
    ]


def scalar(text: str) -> str:
    """A YAML string: bare where that is safe, since some providers read front matter with no YAML parser."""
    plain = text[:1].isalpha() and " " in text and text == text.strip() and text.isprintable()
    if text in ("true", "false") or (plain and not any(mark in text + " " for mark in (": ", " #"))):
        return text
    return "".join(
        c if c.isprintable() else c.encode("unicode_escape").decode() for c in json.dumps(text, ensure_ascii=False)
    )
