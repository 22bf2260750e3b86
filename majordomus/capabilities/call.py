"""One call of a capability: who makes it, and in which checkout."""

import functools

from majordomus.errors import Refusal
from majordomus.git.checkout import checkout_at, find_checkout
from majordomus.layer.paths import require_layer
from majordomus.layer.settings import load_settings
from majordomus.lifecycle.closing import reap
from majordomus.sessions import records as sessions
from majordomus.sessions.caller import Caller
from majordomus.state.database import Row
from majordomus.workspace import Workspace


class Call:
    """`uid` names the call, so that one sent twice is stored once."""

    def __init__(self, caller: Caller, uid: str | None = None) -> None:
        self.caller, self.uid, self.folder = caller, uid, caller.folder
        self.checkout = find_checkout(caller.folder)
        require_layer(self.checkout.root)

    @functools.cached_property
    def space(self) -> Workspace:
        space = Workspace(self.checkout, load_settings(self.checkout))
        reap(space)
        return space

    @functools.cached_property
    def session(self) -> Row | None:
        """None for a person who has not announced."""
        session = self.caller.session(self.space)
        if not self.space.db.writable:
            return session
        if session and not session["ended_at"]:
            sessions.touch(self.space, session)
            return session
        returning = session and session["end_reason"] == "timed out" and session["provider"] != sessions.PERSON
        return self._attach(session) if returning or self.caller.client else session

    def author(self) -> Row | None:
        """The session to credit with a write. An agent whose hooks did not run joins the board now."""
        return self.session or (self._attach(None) if any(self.caller.agents.values()) else None)

    def attendant(self) -> Row:
        """The session to hold a task, attached. A person gets one too."""
        return self.session if self.session and not self.session["ended_at"] else self._attach(self.session)

    def follow_session(self) -> None:
        """An MCP server stays where it was started, while its agent may move to another worktree."""
        session = self.caller.session(self.space)
        if session and session["worktree"] != self.checkout.root and (moved := checkout_at(session["worktree"])):
            if moved.common_dir != self.checkout.common_dir:
                raise Refusal(f"{moved.root}: no longer a worktree of this repository; restart the agent")
            self.close()
            self.checkout, self.folder = moved, moved.root

    def close(self) -> None:
        if space := self.__dict__.pop("space", None):
            space.db.close()

    def _attach(self, known: Row | None) -> Row:
        provider, name = (known["provider"], known["session"]) if known else self.caller.identity(self.space)
        process = self.caller.client[1] if self.caller.client else None
        return sessions.attach(self.space, provider, name, process, bool(process))
