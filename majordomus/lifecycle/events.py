"""What each of a session's events does. A method imports what it alone needs: each runs in its own process."""

from __future__ import annotations

import functools

from majordomus.sessions import records as sessions
from majordomus.state.database import CorruptState
from majordomus.state.schema import DAMAGE_FACT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import ParamSpec, TypeVar

    from majordomus.git.changes import Status
    from majordomus.providers.agent import Agent
    from majordomus.providers.events import Edit, Origin
    from majordomus.state.database import Row
    from majordomus.workspace import Workspace

    Arguments = ParamSpec("Arguments")
    Result = TypeVar("Result")

_REAP_SECONDS = 2
_HEADROOM = 600  # For a line that travels with the briefing.


def _again_after_a_repair(event: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Nobody is there to run a hook a second time."""

    @functools.wraps(event)
    def handled(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        try:
            return event(*arguments, **options)
        except CorruptState:
            return event(*arguments, **options)

    return handled


class Lifecycle:
    def __init__(self, space: Workspace, agent: Agent, session_id: str, origin: Origin, call_id: str) -> None:
        self._origin, self._call_id = origin, call_id
        self._space, self._agent, self._id = space, agent, session_id
        self.known = sessions.find_session(space, agent.id, session_id)

    @_again_after_a_repair
    def start(self, status: Status | None, *, again: bool) -> str:
        """Where the provider does not wait for this hook, the briefing is left for the first prompt."""
        text = self._brief(status)
        if self._agent.manners.waits_for_start:
            self._delivered(text)
            return text
        if again:
            self._set(owed_briefing="again")
        return ""

    @_again_after_a_repair
    def prompt(self) -> str:
        from majordomus.overlap.edit_guard import take_untold

        space = self._space
        with space.db:
            session = self._seen()
            owed, untold = session["owed_briefing"], take_untold(space, session)
            if not owed:
                self._told_everything()
        briefing = ""
        if owed == "first" and session["briefed"]:
            from majordomus.sessions.first_briefing import frozen_text

            briefing = frozen_text(space, session) or ""
        moved = self._movement(session) if briefing or not owed else ""
        if owed:
            briefing = briefing or self._brief(None)
            self._delivered(briefing)
        return "\n".join(filter(None, (briefing, moved, untold)))

    @_again_after_a_repair
    def before_edit(self, edits: list[Edit]) -> tuple[str, bool]:
        """What to say, and whether the edit is denied."""
        from majordomus.overlap.edit_guard import Review

        review = Review(self._space, self.known or self._seen(), edits)
        with self._space.db:
            if receipt := self._space.db.row("SELECT * FROM receipts WHERE call_id = ?", self._call_id):
                return receipt["text"], bool(receipt["denies"])
            self._seen()
            text = review.record(can_tell=self._agent.manners.hears_before_edit)
            self._space.db.put(
                "receipts", "call_id", call_id=self._call_id, text=text, denies=review.denied, given_at=self._space.now
            )
            return text, review.denied

    def after_edit(self) -> str:
        from majordomus.overlap.edit_guard import take_untold

        return take_untold(self._space, self.known) if self.known else ""

    @_again_after_a_repair
    def compact(self) -> None:
        from majordomus.lifecycle.closing import leave

        if self.known:
            leave(self._space, self._seen(), "compacted")
            if not self._agent.manners.starts_again_after_compaction:
                self._set(owed_briefing="again")

    @_again_after_a_repair
    def end(self) -> None:
        from majordomus.lifecycle.closing import leave
        from majordomus.lifecycle.pruning import prune

        if self.known and not self.known["ended_at"]:
            leave(self._space, self.known, "ended")
            prune(self._space)

    def _brief(self, status: Status | None) -> str:
        from majordomus.git.changes import Status
        from majordomus.lifecycle.closing import reap
        from majordomus.sessions.baselines import dirty_snapshot, set_baseline
        from majordomus.sessions.first_briefing import freeze
        from majordomus.views import briefing

        space = self._space
        status = status or Status(space.root)
        server = self._server()
        # First, so that a session which died here is not taken for one that shared the checkout with this.
        reap(space, _REAP_SECONDS)
        dirty = status.within(briefing.STATUS_SECONDS)
        snapshot = dirty_snapshot(space.root, dirty)
        with space.db as db:
            session = self._attach()
            if not db.row("SELECT 1 FROM baselines WHERE session_id = ?", session["id"]):
                set_baseline(space, session, space.checkout, snapshot)
            self._set(briefed=True)
        text = briefing.compose(space, session, dirty, server, self._agent.manners.context_limit - _HEADROOM)
        if not session["briefed"]:
            freeze(space, session, text)
        return text

    def _server(self) -> str:
        from majordomus.daemon.status import read_server

        checkout = self._space.checkout
        state, _ = read_server(checkout.state_dir, 0.3)
        if state not in ("ready", "starting") and self._space.settings.ensure_server:
            from majordomus.daemon.launch import ensure_in_background

            try:
                return ensure_in_background(checkout, state)
            except OSError as error:  # The briefing matters more.
                from majordomus.state.faults import log_fault

                log_fault(checkout.state_dir, "starting the server", error)
        return state

    def _movement(self, session: Row) -> str:
        checkout = self._space.checkout
        if (session["branch"], session["head"]) == checkout.position():
            return ""
        from majordomus.git.label import label, label_text, position_text

        drift = label_text(*label(checkout, session["branch"], session["head"]))
        was, now = position_text(session["branch"], session["head"]), position_text(*checkout.position())
        return f"majordomus: git has moved from {was} to {now} ({drift})."

    def _delivered(self, briefing: str) -> None:
        from majordomus.views.briefing import damage_line

        self._told_everything()
        if (damage := damage_line(self._space)) and damage in briefing:
            self._space.db.drop_fact(DAMAGE_FACT)

    def _told_everything(self) -> None:
        branch, head = self._space.checkout.position()
        self._set(branch=branch, head=head, owed_briefing=None)

    def _seen(self) -> Row:
        """The session's record from before this event, which is then marked as seen."""
        session = sessions.find_session(self._space, self._agent.id, self._id)
        if not session or session["worktree"] != self._space.root or sessions.departure(self._space, session):
            return self._attach()
        sessions.touch(self._space, session)
        return session

    def _attach(self) -> Row:
        process, is_own = self._agent.process(self._origin)
        identity = process.identity if process else None
        return sessions.attach(self._space, self._agent.id, self._id, identity, bool(process and is_own))

    def _set(self, **columns: object) -> None:
        sql = f"UPDATE sessions SET {', '.join(f'{name} = ?' for name in columns)} WHERE session = ? AND provider = ?"
        self._space.db.run(sql, *columns.values(), self._id, self._agent.id)
