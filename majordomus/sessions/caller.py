"""Finding the session that a command or an MCP call belongs to."""

from __future__ import annotations

import os

from majordomus.errors import Refusal
from majordomus.processes import ancestors
from majordomus.providers import AGENTS
from majordomus.sessions.records import PERSON, find_session, name_of
from majordomus.text import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from majordomus.state.database import Row
    from majordomus.workspace import Workspace


class Caller:
    """What a caller shows of itself. It is plain JSON, so that the relay can send it to the server.

    `agents` maps each provider that it runs under to the session id given, or ''. `processes` are its
    ancestors, nearest first. `client` is the id and process that an MCP client with no hooks goes by.
    """

    def __init__(
        self,
        folder: str,
        named: str = "",
        agents: Mapping[str, str] | None = None,
        processes: list[str] | None = None,
        client: list[str] | None = None,
    ) -> None:
        self.folder, self.named, self.client = folder, named, client
        self.agents, self.processes = dict(agents or {}), processes or []

    @staticmethod
    def of_this_process(folder: str) -> Caller:
        agents = {
            agent.id: session for agent in AGENTS.values() if (session := agent.session_in(os.environ)) is not None
        }
        processes = [process.identity for process in ancestors(6)] if agents else []
        return Caller(folder, os.environ.get("MAJORDOMUS_SESSION", ""), agents, processes)

    def session(self, space: Workspace) -> Row | None:
        if self.named:
            return named_session(space, self.named)
        given = [row for name, session in self.agents.items() if (row := find_session(space, name, session))]
        # The nearest agent wins: an inner one inherits the outer one's variables, and Claude Code's MCP
        # servers keep the id from before a /clear.
        for process in self.processes:
            sql = "SELECT * FROM sessions WHERE ended_at IS NULL AND process = ? ORDER BY id DESC"
            served = [row for row in space.db.rows(sql, process) if row["provider"] in self.agents]
            for row in sorted(served, key=lambda row: row not in given):
                if row["owns_process"] or row in given:
                    return row
        if given:
            return max(given, key=lambda row: float(row["seen_at"]))
        return find_session(space, *self.identity(space))

    def identity(self, space: Workspace) -> tuple[str, str]:
        """The provider and id under which it is recorded when no hook has done that."""
        from zlib import crc32

        if known := [(name, session) for name, session in self.agents.items() if session]:
            return known[-1]
        if self.client:
            return next(iter(self.agents), "mcp"), self.client[0]
        return PERSON, f"{crc32(os.fsencode(space.root)):08x}"


def named_session(space: Workspace, name: str) -> Row:
    """By the provider's id, the name that the board shows, or the number."""
    provider, _, tail = name.partition(":")
    found = space.db.rows("SELECT * FROM sessions WHERE session = ? ORDER BY seen_at DESC", name)
    if not found and tail:
        rows = space.db.rows("SELECT * FROM sessions WHERE provider = ? ORDER BY seen_at DESC", provider)
        found = [row for row in rows if name_of(row) == name or row["session"] == tail]
    if not found and name.removeprefix("#").isdecimal():
        found = space.db.rows("SELECT * FROM sessions WHERE id = ?", name.removeprefix("#"))
    if not found:
        raise Refusal(f"no session is named '{one_line(name)}'; `majordomus session list` shows them")
    return found[0]
