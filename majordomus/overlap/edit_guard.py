"""Finding the concerns about an edit, and deciding whether it may go ahead."""

import os
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from majordomus.files import relative_inside
from majordomus.git.changes import Status
from majordomus.git.checkout import checkout_around, real_path
from majordomus.globs import covers
from majordomus.messages import notices
from majordomus.overlap.generated_files import generated_part
from majordomus.overlap.holders import Hold, Holder, Holders, holder_of, is_apart
from majordomus.overlap.open_edits import open_edits
from majordomus.providers.events import Edit
from majordomus.sessions.records import Session
from majordomus.tasks import records as tasks
from majordomus.text import legible
from majordomus.workspace import Workspace

# A note lets the edit go ahead, a hold denies it once, and a block every time.
Weight = Literal["note", "hold", "block"]
_WEIGHTS: tuple[Weight, ...] = ("note", "hold", "block")


class File(NamedTuple):
    worktree: str
    path: str


class Concern(NamedTuple):
    """Each of its `subjects` is told once. `hold` is the peer's, for an overlap."""

    kind: Literal["generated file", "generated block", "scope", "overlap"]
    path: str
    subjects: tuple[str, ...]
    weight: Weight = "note"
    hold: Hold | None = None


class Verdict(NamedTuple):
    files: list[File]
    concerns: list[Concern]
    scope: list[str]
    subagent: str

    @property
    def weight(self) -> Weight:
        return max((concern.weight for concern in self.concerns), key=_WEIGHTS.index, default="note")

    @property
    def denies(self) -> bool:
        return self.weight != "note"

    @property
    def has_overlap(self) -> bool:
        return any(concern.kind == "overlap" for concern in self.concerns)


def judge_edits(space: Workspace, session: Session, edits: Iterable[Edit], subagent: str) -> Verdict:
    """It asks git and writes nothing, so call it before taking a write lock."""
    holders = Holders(space)
    task = holders.task(session.task_id) if session.task_id else None
    guard = _Guard(space, session, holder_of(space, session, task), tasks.scope_of(space.db, task), holders, subagent)
    files = {file: edit for edit in edits if (file := _locate(space, edit.path))}
    concerns = [concern for file, edit in files.items() for concern in guard.concerns(file, edit)]
    return Verdict(list(files), concerns, guard.scope, subagent)


class _Guard(NamedTuple):
    space: Workspace
    session: Session
    me: Holder
    scope: list[str]
    holders: Holders
    subagent: str

    def concerns(self, file: File, edit: Edit) -> Iterator[Concern]:
        path = file.path
        if (part := generated_part(file.worktree, path, edit)) and not self._was_told(f"generated {path}"):
            yield Concern(part, path, (f"generated {path}",))
        if self.space.settings.on_overlap == "off":
            return
        is_outside = self.scope and not any(covers(pattern, path) for pattern in self.scope)
        claims = [claim for claim in self.holders.claims(path) if covers(claim.path, path)]
        edits = self.holders.edits(path)
        theirs = [hold for hold in (*claims, *edits) if self._is_rival(hold, file)]
        if not (is_outside or theirs) or self.space.ignores(path):
            return
        if is_outside and not self._was_told(f"scope {path}"):
            yield Concern("scope", path, (f"scope {path}",))
        mine = [hold for hold in (*claims, *edits) if hold.holder.key == self.me.key]
        for name in dict.fromkeys(self._name(hold.holder) for hold in theirs):
            held = [hold for hold in theirs if self._name(hold.holder) == name]
            if concern := self._about_peer(file, held, mine, has_known_editor=bool(edits)):
                yield concern

    def _about_peer(self, file: File, held: list[Hold], mine: list[Hold], *, has_known_editor: bool) -> Concern | None:
        peer, path = held[0].holder, file.path
        told, held_back = f"peer {self._name(peer)} {path}", f"peer {self._name(peer)} held {path}"
        claims = [hold for hold in held if hold.by == "scope"]
        my_claim = min((hold.since for hold in mine if hold.by == "scope"), default=float("inf"))
        older = [claim for claim in claims if claim.since < my_claim and not peer.machine]
        if older and self.space.settings.on_overlap == "block":
            return Concern("overlap", path, (told,), "block", older[0])
        is_beside_me = peer.session and any(hold.worktree == file.worktree for hold in held)
        may_hold = is_beside_me and not self._was_told(held_back)
        if self._was_told(told) and not may_hold:
            return None
        edits = open_edits(self.space, [hold for hold in held if hold.by == "edit"])
        at_risk = [edit for edit, is_uncommitted in edits.items() if is_uncommitted and edit.worktree == file.worktree]
        if may_hold and claims and not has_known_editor and _is_dirty(file):
            at_risk = claims  # Changed from a shell, inside that peer's scope.
        if may_hold and at_risk:
            return Concern("overlap", path, (told, held_back), "hold", at_risk[0])
        reasons = [*(edit for edit in edits if edit.worktree != file.worktree), *claims]
        return Concern("overlap", path, (told,), "note", reasons[0]) if reasons and not self._was_told(told) else None

    def _name(self, holder: Holder) -> str:
        """Another session counts as one peer, with all its subagents."""
        return holder.name if holder.key == self.me.key else holder.owner

    def _is_rival(self, hold: Hold, file: File) -> bool:
        """Whether somebody else holds it. An unattended task of this checkout and branch is no rival."""
        holder = hold.holder
        if holder.key == self.me.key:
            return is_apart(hold, self.subagent, file.worktree)
        is_left_here = not holder.session and holder.worktree == self.space.root
        return not (is_left_here and holder.branch == self.space.branches.here.name)

    def _was_told(self, subject: str) -> bool:
        return notices.was_given(self.space.db, self.session.id, notices.subject_for(self.subagent, subject))


def _is_dirty(file: File) -> bool:
    return Status(file.worktree, [file.path]).within(3) != []  # No answer is not "clean".


def _locate(space: Workspace, path: str) -> File | None:
    """The worktree of this repository that holds the file, and the path within it."""
    checkout = checkout_around(path := real_path(path))
    while checkout and checkout.common_dir != space.checkout.common_dir and checkout.root != "/":
        checkout = checkout_around(os.path.dirname(checkout.root))  # A submodule's file is its parent's too.
    inside = (
        relative_inside(path, checkout.root) if checkout and checkout.common_dir == space.checkout.common_dir else None
    )
    return File(checkout.root, legible(inside)) if checkout and inside else None
