"""Whose command changed a file. Where two sessions could have, it is nobody's."""

import math
from collections import defaultdict
from typing import NamedTuple

from majordomus.sessions import edits, tool_calls
from majordomus.sessions.change_times import Removal, Span
from majordomus.sessions.edits import EditedFile
from majordomus.sessions.tool_calls import RecordedCall
from majordomus.state.database import Database

_SURE_SECONDS = 3  # If only its start or its end is known, a command is blamed for this long from that time.
_SILENT_SECONDS = 600  # A tool that has not reported its end is taken to be at work for so long.


class Blame(NamedTuple):
    call: RecordedCall
    at: float


class Suspects:
    """The commands and edit tools that were at work on some files of one checkout."""

    def __init__(self, db: Database, worktree: str, paths: list[str]) -> None:
        self._db = db
        calls = tool_calls.in_worktree(db, worktree)
        self._windows = [(_may_have_run(call), call) for call in calls]
        self._first_open = min((call.started_at for call in calls if call.ended_at is None), default=math.inf)
        self._edits: dict[str, list[EditedFile]] = defaultdict(list)
        for edit in edits.of_files(db, worktree, paths):
            self._edits[edit.path].append(edit)
        self._calls_during: dict[Span, list[RecordedCall]] = {}

    def may_know_more_later(self, when: Span) -> bool:
        """Whether a command that may have been running at that time has yet to end."""
        return when.end >= self._first_open

    def of_write(self, path: str, when: Span) -> Blame | None:
        return self._only_one(path, when, self._during(when))

    def of_removal(self, path: str, removal: Removal, last_look: float) -> Blame | None:
        since_last_look = Span(last_look, removal.latest.end)
        removers = [call for call in self._during(since_last_look) if call.removes]
        if removal.is_exact:
            return self._only_one(path, removal.latest, [*removers, *self._during(removal.latest)])
        return self._only_one(path, since_last_look, [*removers, *self._during(removal.latest)], removers)

    def _during(self, when: Span) -> list[RecordedCall]:
        if when not in self._calls_during:  # Thousands of files may share a time.
            self._calls_during[when] = [call for window, call in self._windows if window.meets(when)]
        return self._calls_during[when]

    def _only_one(
        self, path: str, when: Span, possible: list[RecordedCall], likely: list[RecordedCall] | None = None
    ) -> Blame | None:
        runs = [(_surely_ran(call), call) for call in (possible if likely is None else likely)]
        sure = [(run, call) for run, call in runs if run and run.meets(when)]
        if not sure:
            return None
        run, call = sure[-1]
        editors = [edit for edit in self._edits[path] if edit.session_id != call.session_id]
        if any(other.session_id != call.session_id for other in possible):
            return None
        if any(self._at_work(edit).meets(when) for edit in editors):
            return None
        if any(other.subagent != call.subagent for other in possible):
            call = call._replace(subagent="")
        return Blame(call, max(run.start, when.start))

    def _at_work(self, edit: EditedFile) -> Span:
        """When the edit tool may have written. An edit is recorded before the write."""
        ended = tool_calls.first_end_after(self._db, edit.session_id, edit.subagent, edit.edited_at)
        return Span(edit.edited_at, min(ended or math.inf, edit.edited_at + _SILENT_SECONDS))


def _may_have_run(call: RecordedCall) -> Span:
    if call.ended_at and not call.is_cut_off:
        return Span(call.started_at, call.ended_at)
    return Span(call.started_at, min(call.ended_at or math.inf, call.started_at + _SILENT_SECONDS))


def _surely_ran(call: RecordedCall) -> Span | None:
    """When it surely ran. A wait at a dialog and the time after an interruption are left out: a person may edit."""
    if call.ended_at and not call.is_cut_off:
        start = max(call.started_at, call.ended_at - _SURE_SECONDS) if call.has_waited else call.started_at
        return Span(start, call.ended_at)
    if call.has_waited or not (call.is_cut_off or call.judges_work):
        return None
    return Span(call.started_at, min(call.ended_at or math.inf, call.started_at + _SURE_SECONDS))
