"""What the Cockpit's pages of history show. A list gives no label, since each could cost a git process."""

from typing import Any, TypeVar

from majordomus.errors import Refusal
from majordomus.git.checkout import checkout_at
from majordomus.notes import decisions as decision_table
from majordomus.notes import handovers as handover_table
from majordomus.notes import questions as question_table
from majordomus.notes.handovers import Handover
from majordomus.owed.branch_places import Place, Places
from majordomus.owed.notes import is_settled, outcome_of
from majordomus.owed.offer import for_the_next_session
from majordomus.providers import AGENTS
from majordomus.search import listings
from majordomus.search.finding import find
from majordomus.search.snippets import marked
from majordomus.sessions import records as session_table
from majordomus.sessions.roster import Roster
from majordomus.state.browsing import PAGE_SIZE, Paging, Wanted
from majordomus.state.search_schema import KINDS
from majordomus.tasks import stints
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.plan import Plan
from majordomus.views import json_types
from majordomus.views.as_json import decision_json, handover_json, note_json, question_json
from majordomus.views.board import peer_json
from majordomus.views.placed_handovers import placed_json
from majordomus.views.search_results import results_json
from majordomus.workspace import Workspace

Record = TypeVar("Record")
_BRANCHES_AT_A_TIME = 12


def sessions(space: Workspace, wanted: Wanted) -> dict[str, Any]:
    listing, roster = listings.sessions(space.db, wanted), Roster(space)
    rows = [
        {**peer_json(space, roster, one, None, edited=[]), "stints": stints.of_session(space.db, one.id)}
        for one in listing.records
    ]
    return {"listing": listing, "sessions": rows, "providers": [*AGENTS, session_table.PERSON]}


def session(space: Workspace, story: json_types.SessionStory) -> dict[str, Any]:
    """What its page needs beyond its story."""
    places, peer = Places(space), story["session"]
    checkout = checkout_at(peer["worktree"]) or space.checkout
    return {
        "title": peer["name"],
        "briefed_in": Place(checkout.branch, checkout.root),
        "places": {one.id: places.of(one.mark) for one in handover_table.of_session(space.db, peer["id"])},
    }


def handovers(space: Workspace, wanted: Wanted, branch_page: int) -> dict[str, Any]:
    listing = listings.handovers(space.db, wanted)
    places, attendances = Places(space), Attendances(space)
    is_filtered = wanted._replace(branch="") != Wanted()
    chosen = [] if is_filtered else [one for one in places.all if wanted.branch in ("", one.branch)]
    paging = Paging.nearest(branch_page, len(chosen), _BRANCHES_AT_A_TIME)
    return {
        "offers": [_offer(places, place, attendances) for place in chosen[paging.skipped :][: paging.size]],
        "branch_paging": paging,
        "listing": listing,
        "handovers": [_unlabelled(space, one) for one in listing.records],
    }


def handover(space: Workspace, number: int) -> dict[str, Any]:
    record, places = _existing(handover_table.HANDOVERS.by_id(space.db, number), "handover", number), Places(space)
    return {
        "one": placed_json(space, places, record),
        "place": places.of(record.mark),
        "author": session_table.by_id(space.db, record.session_id),
    }


def decisions(space: Workspace, wanted: Wanted, asked: Wanted) -> dict[str, Any]:
    decided, questions = listings.decisions(space.db, wanted), listings.questions(space.db, asked)
    return {
        "decided": decided,
        "decisions": [decision_json(space, one) for one in decided.records],
        "asked": questions,
        "questions": [question_json(space.db, one) for one in questions.records],
    }


def decision(space: Workspace, number: int) -> dict[str, Any]:
    record = _existing(decision_table.DECISIONS.by_id(space.db, number), "decision", number)
    earlier = decision_table.DECISIONS.by_uid(space.db, record.replaces) if record.replaces else []
    return {"one": decision_json(space, record), "earlier": [decision_json(space, one) for one in earlier]}


def question(space: Workspace, number: int) -> dict[str, Any]:
    record = _existing(question_table.QUESTIONS.by_id(space.db, number), "question", number)
    return {"one": question_json(space.db, record)}


def search(space: Workspace, wanted: Wanted, kind: str) -> dict[str, Any]:
    found = find(space.db, wanted.text, next((one for one in KINDS if one == kind), None), wanted.page, PAGE_SIZE)
    hits = results_json(space, found, wanted.text)["hits"]
    return {
        "hits": [{**hit, "pieces": marked(hit["snippet"], wanted.text)} for hit in hits],
        "counts": {"": sum(found.counts.values()), **{str(one): number for one, number in found.counts.items()}},
        "paging": found.paging,
    }


def _offer(places: Places, place: Place, attendances: Attendances) -> dict[str, Any]:
    there = places.seen_from(place)
    found = for_the_next_session(Plan(there, attendances=attendances), is_checked_out=bool(place.worktree))
    owed = [one for one in found if not is_settled(there.db, one)]
    return {
        "place": place,
        "first": handover_json(there, owed[0]) if owed else None,
        "others": [one.id for one in owed[1:]],
        "settled": found[0].id if found and not owed else None,
    }


def _unlabelled(space: Workspace, one: Handover) -> dict[str, Any]:
    return {**one._asdict(), **note_json(one), "task": one.task_id, "settled": outcome_of(space.db, one)}


def _existing(record: Record | None, kind: str, number: int) -> Record:
    if record is None:
        raise Refusal(f"there is no {kind} {number}; it may have been forgotten, so search for its words")
    return record
