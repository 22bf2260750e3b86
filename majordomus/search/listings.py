"""Each kind of history, a page at a time."""

from majordomus.notes import decisions as decision_table
from majordomus.notes import handovers as handover_table
from majordomus.notes import questions as question_table
from majordomus.sessions import records as session_table
from majordomus.state.browsing import Listing, Wanted, browse
from majordomus.state.database import Database
from majordomus.tasks.records import unclosed_ids


def sessions(db: Database, wanted: Wanted) -> Listing[session_table.Session]:
    return browse(db, session_table.SESSIONS, "session", wanted, session_table.STATES, session_table.ATTACHED_FIRST)


def handovers(db: Database, wanted: Wanted) -> Listing[handover_table.Handover]:
    return browse(db, handover_table.HANDOVERS, "handover", wanted, handover_table.states(unclosed_ids(db)))


def decisions(db: Database, wanted: Wanted) -> Listing[decision_table.Decision]:
    return browse(db, decision_table.DECISIONS, "decision", wanted, decision_table.STATES, decision_table.PINNED_FIRST)


def questions(db: Database, wanted: Wanted) -> Listing[question_table.Question]:
    return browse(db, question_table.QUESTIONS, "question", wanted, question_table.STATES, question_table.OPEN_FIRST)
