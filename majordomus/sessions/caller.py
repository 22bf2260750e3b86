"""What a command or an MCP call shows of who makes it."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from majordomus.processes import ancestors
from majordomus.providers import AGENTS


class Caller(NamedTuple):
    """Plain JSON, so that the relay can send it to the server."""

    folder: str
    named: str = ""  # The session that it says it is.
    agents: Mapping[str, str] = {}  # Each provider that it runs under, with the session id given or ''.
    processes: Sequence[str] = ()  # Its ancestors, nearest first.
    client: Sequence[str] | None = None  # The id and process that an MCP client with no hooks goes by.
    threads: Mapping[str, str] = {}  # By provider, the id of the calling thread, where one is given.
    tool_call: str = ""  # The id that the session's hooks know this call by.


def this_process(folder: str) -> Caller:
    given = {agent.id: agent.session_in(os.environ) for agent in AGENTS.values()}
    agents = {name: session for name, session in given.items() if session is not None}
    processes = [process.identity for process in ancestors(6)] if agents else []
    threads = {name: AGENTS[name].thread_in(os.environ) for name in agents}
    return Caller(folder, os.environ.get("MAJORDOMUS_SESSION", ""), agents, processes, threads=threads)
