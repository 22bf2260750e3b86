"""The `decisions` table: choices that later sessions should keep to."""

import time
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.git.branches import Branches, Mark
from majordomus.git.checkout import DETACHED
from majordomus.notes.authored import author, required, signature
from majordomus.sessions.records import Session
from majordomus.state import events
from majordomus.state.database import Database
from majordomus.state.shared_table import SharedTable
from majordomus.state.table import IN_LIST, as_list
from majordomus.state.verdicts import about_the_trunk
from majordomus.workspace import Workspace


class Decision(NamedTuple):
    uid: str
    author: str
    branch: str
    created_at: float
    what: str
    why: str
    session_id: int | None = None
    birth: str = ""
    head: str = ""
    worktree: str = ""
    pinned: bool = False
    replaces: str | None = None  # A uid.
    retracted_at: float | None = None
    origin: str = ""
    stamps: dict[str, float] = {}
    id: int = 0

    @property
    def mark(self) -> Mark:
        return Mark(self.branch, self.birth, self.head, self.created_at, self.worktree)


DECISIONS = SharedTable("decisions", Decision)
# For browsing: the condition of each state, and the order. They leave out what only git knows: a discarded branch.
_IS_REPLACED = "uid IN (SELECT replaces FROM decisions WHERE replaces IS NOT NULL)"
_IS_CURRENT = f"retracted_at IS NULL AND NOT {_IS_REPLACED}"
STATES = {
    "current": _IS_CURRENT,
    "pinned": f"pinned AND {_IS_CURRENT}",
    "replaced": f"retracted_at IS NULL AND {_IS_REPLACED}",
    "retracted": "retracted_at IS NOT NULL",
}
PINNED_FIRST = f"CASE WHEN pinned THEN {_IS_CURRENT} ELSE 0 END DESC, created_at DESC"


class Choice(NamedTuple):
    what: str
    why: str
    replaces: int = 0
    pin: bool = False


def decide(space: Workspace, session: Session | None, choice: Choice, uid: str | None = None) -> Decision:
    """One that replaces a pinned decision is pinned too."""
    decision = Decision(
        **signature(space, session, uid),
        what=required(choice.what, "the decision"),
        why=required(choice.why, "the reason (--why)"),
        session_id=session.id if session else None,
        pinned=choice.pin,
    )
    old = _by_id(space.db, choice.replaces) if choice.replaces else None
    if old and (later := replacement(space, old)) and later.uid != decision.uid:
        raise Refusal(f"decision {later.id} has replaced decision {old.id}; replace that one")
    with space.db as db:
        if old:
            decision = decision._replace(replaces=old.uid, pinned=choice.pin or old.pinned)
        decision = DECISIONS.store(db, decision)
        events.emit(db, "decision.added", id=decision.id, peer=decision.author)
    return decision


def retract(db: Database, session: Session | None, number: int) -> Decision:
    with db:
        decision = _by_id(db, number)
        events.emit(db, "decision.retracted", id=number, peer=author(session))
        return DECISIONS.change(db, decision, decision._replace(retracted_at=decision.retracted_at or time.time()))


def set_pin(space: Workspace, session: Session | None, number: int, *, pinned: bool) -> Decision:
    if pinned and (later := replacement(space, _by_id(space.db, number))):
        raise Refusal(f"decision {later.id} has replaced decision {number}; pin that one")
    with space.db as db:
        decision = _by_id(db, number)
        if pinned and decision.retracted_at:
            raise Refusal(f"decision {number} was retracted; record it again to pin it")
        events.emit(db, "decision.pinned" if pinned else "decision.unpinned", id=number, peer=author(session))
        return DECISIONS.change(db, decision, decision._replace(pinned=pinned))


def replacement(space: Workspace, decision: Decision) -> Decision | None:
    """The decision that replaced this one. One from a discarded branch does not count."""
    later = DECISIONS.where(space.db, "replaces = ? ORDER BY created_at DESC", decision.uid)
    return next((one for one in later if not is_discarded(space, one)), None)


def is_discarded(space: Workspace, decision: Decision) -> bool:
    """Whether its branch was deleted without reaching the trunk."""
    if decision.origin or space.branches.is_here(decision.mark):
        return False
    survivors, key = about_the_trunk(space.branches, "decisions"), f"{decision.uid} {decision.head}"
    if key in survivors.yes or space.branches.name_now(decision.mark):
        return False
    from majordomus.git.fate import was_discarded  # Loaded late: only a deleted branch needs it.

    return not survivors.holds(key, lambda: not was_discarded(space.branches, decision.mark))


def in_force(space: Workspace, limit: int) -> tuple[list[Decision], int]:
    """Those that still hold, the pinned first and then the latest; and how many there may be in all."""
    holding: list[Decision] = []
    lapsed = 0
    while (wanted := limit - len(holding)) and lapsed < 2 * limit:
        order = "ORDER BY pinned DESC, created_at DESC LIMIT ? OFFSET ?"
        read = DECISIONS.where(space.db, f"retracted_at IS NULL {order}", wanted, len(holding) + lapsed)
        still_holding = _without_the_lapsed(space, read)
        holding += still_holding
        lapsed += len(read) - len(still_holding)
        if len(read) < wanted:
            break
    return holding, DECISIONS.count(space.db, "retracted_at IS NULL") - lapsed


def _without_the_lapsed(space: Workspace, found: list[Decision]) -> list[Decision]:
    later = DECISIONS.where(space.db, f"replaces {IN_LIST}", as_list(one.uid for one in found))
    challenged = {one.replaces for one in later}
    replaced = {one.uid for one in found if one.uid in challenged and replacement(space, one)}
    return [one for one in found if one.uid not in replaced and not is_discarded(space, one)]


def note_head(db: Database, branches: Branches, session_id: int | None) -> None:
    """Update the head of the session's decisions. Once their branch is gone, only that shows whether it landed."""
    for one in of_session(db, session_id) if session_id else ():
        if one.branch != DETACHED and branches.is_here(one.mark):
            DECISIONS.change(db, one, one._replace(head=branches.checkout.head))


def latest(db: Database, limit: int) -> list[Decision]:
    return DECISIONS.where(db, "1 ORDER BY pinned AND retracted_at IS NULL DESC, created_at DESC LIMIT ?", limit)


def of_session(db: Database, session_id: int) -> list[Decision]:
    return DECISIONS.where(db, "session_id = ?", session_id)


def _by_id(db: Database, number: int) -> Decision:
    if not (decision := DECISIONS.by_id(db, number)):
        raise Refusal(f"there is no decision {number}; `majordomus decision` lists them")
    return decision
