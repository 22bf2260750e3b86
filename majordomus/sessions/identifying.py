"""Finding the session that a call belongs to."""

import os
from zlib import crc32

from majordomus.providers import AGENTS
from majordomus.sessions import records as sessions
from majordomus.sessions import subagents
from majordomus.sessions.caller import Caller
from majordomus.sessions.records import PERSON, Session
from majordomus.workspace import Workspace


def session_of(space: Workspace, caller: Caller) -> Session | None:
    db = space.db
    if caller.named:
        return sessions.named(db, caller.named)
    given = [found for name, session in caller.agents.items() if (found := sessions.find(db, name, session))]
    running = [one for one in reversed(sessions.unclosed(db)) if one.provider in caller.agents] if caller.agents else []
    # The nearest agent wins: an inner one inherits the outer one's variables, and Claude Code's MCP
    # servers keep the id from before a /clear.
    for process in caller.processes:
        for session in sorted((one for one in running if one.process == process), key=lambda one: one not in given):
            if session.owns_process or session in given:
                return session
    unnamed = {name for name, session in caller.agents.items() if not session and name in AGENTS}
    here = [one for one in running if one.provider in unnamed and one.worktree == space.root]
    if likely := given or [one for one in here if AGENTS[one.provider].manners.is_known_by_last_hook]:
        return max(likely, key=lambda session: session.seen_at)
    return sessions.find(db, *identity_of(space, caller))


def is_a_subagent(space: Workspace, caller: Caller, session: Session | None, operation: str) -> bool:
    """Whether one of the session's subagents makes this call of `operation`."""
    provider = session.provider if session else identity_of(space, caller)[0]
    if (thread := caller.threads.get(provider)) and (own := caller.agents.get(provider)):
        # Where one variable names both the session and the thread, only the hooks have the session's own id.
        return thread != (session.session if session and not caller.named else own)
    return session is not None and subagents.is_calling(space.db, session.id, operation, caller.tool_call)


def identity_of(space: Workspace, caller: Caller) -> tuple[str, str]:
    """The provider and id under which it is recorded when no hook has done that."""
    if known := [(name, session) for name, session in caller.agents.items() if session]:
        return known[-1]
    if caller.client:
        return next(iter(caller.agents), "mcp"), caller.client[0]
    return PERSON, f"{crc32(os.fsencode(space.root)):08x}"
