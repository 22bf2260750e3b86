"""What the edit hook says about an edit, and whether it lets the edit go ahead."""

from __future__ import annotations

import os

from majordomus.files import signature
from majordomus.git.checkout import enclosing_checkout
from majordomus.globs import covers
from majordomus.overlap.generated_files import generated_note
from majordomus.overlap.holders import Parties, Party, own_task, scope_of
from majordomus.text import listing, path_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from majordomus.overlap.holders import Holding
    from majordomus.providers.events import Edit
    from majordomus.state.database import Row
    from majordomus.workspace import Workspace

_MOST_NOTES = 12
_ADVICE = {
    "note": "",
    "hold": "This edit was held back once, since it would overwrite uncommitted work. "
    "Read the file again; if the change is still right, repeat it and it will pass.",
    "block": "This repository blocks edits inside an older scope. Work elsewhere, or ask the user.",
}


class Notice:
    """`weight` is note, hold or block. Each of its `subjects` is told once."""

    def __init__(self, text: str, *subjects: str, weight: str = "note") -> None:
        self.text, self.subjects, self.weight = text, subjects, weight


class Review:
    """One tool call's edits. Git is asked here, before any write lock is taken."""

    def __init__(self, space: Workspace, session: Row, edits: list[Edit]) -> None:
        self._space, self._session = space, session
        self._parties = Parties(space)
        self._me = Party(space, session, own_task(space, session))
        self._scope = scope_of(space, self._me.task)
        self._files = {place: edit for edit in edits if (place := _locate(space, edit.path))}
        self._notices = [notice for place, edit in self._files.items() for notice in self._about(*place, edit)]
        self.weight = max((notice.weight for notice in self._notices), key=list(_ADVICE).index, default="note")
        self.denied = self.weight != "note"

    def record(self, *, can_tell: bool) -> str:
        """Store the edits unless they are denied, and return what to tell the model now."""
        space, number = self._space, self._session["id"]
        shown = sorted(self._notices, key=lambda notice: notice.weight == "note")[:_MOST_NOTES]
        lines = [notice.text for notice in shown]
        if len(self._notices) > len(shown):
            lines.append(f"{len(self._notices) - len(shown)} more; see `majordomus check --overlap`.")
        text = "\n".join(filter(None, [*lines, _ADVICE[self.weight]]))
        waiting = None if can_tell or self.denied else text
        with space.db as db:
            for subject in (subject for notice in self._notices for subject in notice.subjects):
                db.run("INSERT OR REPLACE INTO notices VALUES (?, ?, ?)", number, subject, waiting)
            for worktree, path in () if self.denied else self._files:
                before = signature(f"{worktree}/{path}")
                db.run(
                    "INSERT OR REPLACE INTO edits VALUES (?, ?, ?, ?, ?)",
                    number,
                    worktree,
                    path,
                    before,
                    space.now,
                )
            if self._files:
                met = any(notice.subjects[0].startswith("peer") for notice in self._notices)
                paths = [path for _, path in self._files][:50]
                db.emit("overlap.found" if met else "session.edited", peer=self._me.name, paths=paths)
        return "" if waiting else text

    def _about(self, worktree: str, path: str, edit: Edit) -> Iterator[Notice]:
        if (note := generated_note(worktree, path, edit)) and not self._told(f"generated {path}"):
            yield Notice(note, f"generated {path}")
        if self._space.settings.on_overlap == "off":
            return
        outside = self._scope and not any(covers(pattern, path) for pattern in self._scope)
        claims = [claim for claim in self._parties.claims(path) if covers(claim.path, path)]
        edits = self._parties.edits(path)
        theirs = [holding for holding in (*claims, *edits) if self._is_rival(holding.party)]
        if not (outside or theirs) or self._space.ignores(path):
            return
        if outside and not self._told(f"scope {path}"):
            remedy = "announce a wider one, or leave this change to another task"
            yield Notice(
                f"{path_text(path)} is outside your scope ({listing(self._scope)}); {remedy}.",
                f"scope {path}",
            )
        my_claim = min((claim.since for claim in claims if claim.party.key == self._me.key), default=self._space.now)
        for key in dict.fromkeys(holding.party.key for holding in theirs):
            held = [holding for holding in theirs if holding.party.key == key]
            if notice := self._about_peer(worktree, path, held, my_claim, bool(edits)):
                yield notice

    def _about_peer(
        self, worktree: str, path: str, held: list[Holding], my_claim: float, has_known_editor: bool
    ) -> Notice | None:
        party = held[0].party
        told, held_back = f"peer {party.name} {path}", f"peer {party.name} held {path}"
        claims = [holding for holding in held if holding.by == "scope"]
        older = [claim for claim in claims if claim.since < my_claim and not party.origin]
        if older and self._space.settings.on_overlap == "block":
            return Notice(_held_by(path, older[0]), told, weight="block")
        may_hold = any(holding.worktree == worktree for holding in held) and party.session and not self._told(held_back)
        if self._told(told) and not may_hold:
            return None
        standing: dict[Holding, bool] = {}
        if edits := [holding for holding in held if holding.by == "edit"]:
            from majordomus.overlap.open_edits import standing_edits

            standing = standing_edits(self._space, edits)
        at_risk = [edit for edit, uncommitted in standing.items() if uncommitted and edit.worktree == worktree]
        if may_hold and claims and not has_known_editor and _is_dirty(worktree, path):
            at_risk = claims  # Changed from a shell, inside that peer's scope.
        if may_hold and at_risk:
            return Notice(_held_by(path, at_risk[0]), told, held_back, weight="hold")
        reasons = [*(edit for edit in standing if edit.worktree != worktree), *claims]
        return Notice(_held_by(path, reasons[0]), told) if reasons and not self._told(told) else None

    def _is_rival(self, party: Party) -> bool:
        """The unattended task of this checkout and branch is not: it is this session's to take over."""
        left_here = not party.session and party.worktree == self._space.root
        return party.key != self._me.key and not (left_here and party.branch == self._space.checkout.branch)

    def _told(self, subject: str) -> bool:
        sql = "SELECT 1 FROM notices WHERE session_id = ? AND subject = ?"
        return bool(self._space.db.row(sql, self._session["id"], subject))


def take_untold(space: Workspace, session: Row) -> str:
    """The notes that waited for an event in which the provider can pass them on."""
    sql = "SELECT DISTINCT untold FROM notices WHERE session_id = ? AND untold IS NOT NULL"
    if notes := space.db.rows(sql, session["id"]):
        space.db.run("UPDATE notices SET untold = NULL WHERE session_id = ?", session["id"])
    return "\n".join(note["untold"] for note in notes)


def _held_by(path: str, holding: Holding) -> str:
    from majordomus.overlap.pairs import side_text

    return f"Overlap on {path_text(path)}: {side_text(holding.side())}."


def _is_dirty(worktree: str, path: str) -> bool:
    from majordomus.git.changes import Status

    return Status(worktree, [path]).within(3) != []  # No answer is not "clean".


def _locate(space: Workspace, path: str) -> tuple[str, str] | None:
    """The worktree of this repository that holds the file, and the path within it."""
    checkout = enclosing_checkout(path)
    while checkout and checkout.common_dir != space.checkout.common_dir and checkout.root != "/":
        checkout = enclosing_checkout(os.path.dirname(checkout.root))  # A submodule's file is its parent's too.
    inside = checkout.relative(path) if checkout and checkout.common_dir == space.checkout.common_dir else None
    return (checkout.root, inside) if checkout and inside else None
