"""The words of a derived handover."""

from majordomus.sessions.own_work import Work
from majordomus.text import count, listing, one_line

NO_OBJECTIVE = "Not announced."
DERIVED_NEXT_ACTION = "Review those changes, and ask whether to go on with them."


def derived_state(work: Work, how: str) -> str:
    return " ".join([f"The session {how} without a handover.", *work_sentences(work)])


def work_sentences(work: Work) -> list[str]:
    sentences = []
    if work.commits:
        titles = "; ".join(one_line(title, 100) for title in work.commits[:10])
        sentences.append(f"It made {count(len(work.commits), 'commit')}: {titles}.")
    if work.files:
        sentences.append(f"It changed {listing(work.files, 20)}.")
    return sentences
