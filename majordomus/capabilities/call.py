"""One call of an operation that uses the repository's state: who makes it, and in which checkout."""

import functools
import os

from majordomus.capabilities.place import Door, Place
from majordomus.errors import Refusal
from majordomus.git.checkout import checkout_at
from majordomus.landing import journal
from majordomus.layer.paths import require_layer
from majordomus.layer.settings import load_settings
from majordomus.lifecycle.sweeping import sweep
from majordomus.sessions import records as sessions
from majordomus.sessions.caller import Caller
from majordomus.sessions.identifying import identity_of, is_a_subagent, session_of
from majordomus.sessions.records import Session
from majordomus.tasks import restoring
from majordomus.views import subagent_text
from majordomus.workspace import Workspace, open_workspace


class Call(Place):
    """`uid` names the call, so that one sent twice is stored once."""

    def __init__(self, caller: Caller, door: Door, uid: str | None = None) -> None:
        super().__init__(caller.folder, door)
        self.caller, self.uid = caller, uid
        self._writes = False

    def prepare(self, *, writes: bool) -> None:
        if self.door == "cli" and os.path.exists(f"{self.checkout.state_dir}/{journal.FILE_NAME}"):
            self._mend_landing()
        require_layer(self.checkout.root)
        if writes and not self._writes:
            self.close()
            self._writes = True

    @functools.cached_property
    def space(self) -> Workspace:
        """The workspace, after closing departed sessions. A read closes them only in a private copy."""
        space = open_workspace(self.checkout, load_settings(self.checkout, forgiving=True), read_only=not self._writes)
        sweep(space, writes=self._writes, is_routine=self.door == "server")
        return space

    @functools.cached_property
    def session(self) -> Session | None:
        """None for a person who has not announced."""
        session = session_of(self.space, self.caller)
        if session and session.end_reason in ("ended", "died") and self.door == "cli" and not session.is_person:
            self.caller = Caller(self.caller.folder)  # A terminal that has outlived its agent is a person's.
            session = session_of(self.space, self.caller)
        if not self._writes or not self.space.db.writable:
            return session
        if session and not session.ended_at:
            return sessions.touch(self.space.db, session)
        is_returning = session and session.end_reason == "timed out" and not session.is_person
        return self._attach(session) if is_returning or self.caller.client else session

    def session_as_stored(self) -> Session | None:
        return sessions.by_id(self.space.db, self.session.id) if self.session else None

    @property
    def is_by_a_person(self) -> bool:
        return self.session.is_person if self.session else not self.caller.agents

    def is_by_a_subagent(self, operation: str) -> bool:
        """`operation` is the command as it is typed, with `_` between its words."""
        return is_a_subagent(self.space, self.caller, self.session, operation)

    def refuse_subagent(self, operation: str) -> None:
        """Refuse a subagent an operation that only its session may do."""
        if self.is_by_a_subagent(operation):
            raise Refusal(subagent_text.REFUSAL)
        self.keep_task(operation)

    def keep_task(self, operation: str) -> None:
        """Save the session's task, in case the caller is an unrecognised subagent. Needless if threads are named."""
        if self.session and self.space.db.writable and not self.caller.threads.get(self.session.provider):
            restoring.keep(self.space.db, self.session, operation)

    def refuse_subagent_on(self, task: int | None, operation: str) -> None:
        """Refuse a subagent this operation if `task` is its parent's."""
        if task and self.session and self.session.task_id == task:
            self.refuse_subagent(operation)

    def with_sound_policy(self) -> Workspace:
        """The workspace, or a refusal if the policy is broken. Notes work without a policy, but checks do not."""
        if problem := self.space.settings.problem:
            raise problem
        return self.space

    def author(self) -> Session | None:
        """The session to credit with a write. An agent whose hooks did not run joins the board now."""
        return self.session or (self._attach(None) if any(self.caller.agents.values()) else None)

    def attendant(self) -> Session:
        """The caller's session, attached if need be so that it can hold a task. A person gets one too."""
        return self.session if self.session and not self.session.ended_at else self._attach(self.session)

    def settle_in(self) -> None:
        """For the server: follow the caller's session to its current worktree, and attach one that has no hooks."""
        require_layer(self.checkout.root)
        space = open_workspace(self.checkout, load_settings(self.checkout, forgiving=True), read_only=True)
        try:
            session = session_of(space, self.caller)
        finally:
            space.db.close()
        if session and session.worktree != self.checkout.root and (moved := checkout_at(session.worktree)):
            if moved.common_dir != self.checkout.common_dir:
                raise Refusal(f"{moved.root}: no longer a worktree of this repository; restart the agent")
            self.checkout, self.folder = moved, moved.root
        # Only a tool call joins the board: an agent lists its prompts before its start hook has run.
        if self.door == "mcp" and self.caller.client and (not session or session.ended_at):
            self.prepare(writes=True)
            self.author()

    def close(self) -> None:
        self.__dict__.pop("session", None)
        if space := self.__dict__.pop("space", None):
            space.db.close()

    def _mend_landing(self) -> None:
        from majordomus.landing.mending import mend_if_abandoned  # Only after a landing was killed.

        mend_if_abandoned(self.checkout.state_dir)
        self.close()
        del self.checkout  # Its head may have moved.

    def _attach(self, known: Session | None) -> Session:
        provider, name = (known.provider, known.session) if known else identity_of(self.space, self.caller)
        process = self.caller.client[1] if self.caller.client else None
        return sessions.attach(self.space, provider, name, process, bool(process))
