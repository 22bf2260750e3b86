"""Whatever three clones do, and in whatever order they sync, they end up agreeing."""

import random
import time

import pytest

from majordomus.continuity import ledger
from majordomus.continuity.publishing import publish
from majordomus.continuity.resuming import resume
from majordomus.notes import decisions, handovers, questions
from majordomus.notes.decisions import DECISIONS
from majordomus.notes.handovers import HANDOVERS
from majordomus.notes.questions import QUESTIONS
from majordomus.tasks import planning
from majordomus.tasks.records import TAKEN, TASKS, scope_of, set_scope
from tests.work.remotes import workspace


def act(space, chance, word):
    db = space.db

    def change(table, clause, **values):
        if rows := table.where(db, clause):
            row = chance.choice(rows)
            return table.change(db, row, row._replace(**values))
        return None

    unclosed = "coalesce(outcome, '') NOT IN ('completed', 'abandoned')"
    some = chance.choice(TASKS.where(db, "1") or [None])
    match chance.choice(["add", "note", "edit", "scope", "take", "take", "end", "reopen", "answer", "rule", "adopt"]):
        case "note":
            decisions.decide(space, None, decisions.Choice(word, "x"))
            questions.ask(space, None, some and some.id, word)
            handovers.hand_over(space, None, None, dict.fromkeys(handovers.SECTIONS, word))
        case "edit":
            change(TASKS, "1", **{chance.choice(["intent", "details"]): word})
        case "scope" if some:
            set_scope(db, some, [word], time.time())
        case "take":
            if task := change(TASKS, unclosed, outcome=None, machine="", held_by="", begun_at=time.time()):
                TASKS.stamp(db, task.id, TAKEN)
        case "end":
            change(TASKS, unclosed, outcome=chance.choice(["abandoned", "released", "partial"]))
        case "reopen":
            change(TASKS, "outcome = 'abandoned'", outcome="released")
        case "answer":
            change(QUESTIONS, "answer IS NULL", answer=word, answered_by="a person", answered_at=time.time())
        case "rule":
            change(DECISIONS, "1", **chance.choice([{"pinned": True}, {"pinned": False}, {"retracted_at": 1.0}]))
        case "adopt":
            fate = {"task_id": some.id} if some and chance.random() < 0.5 else {"settled": "superseded"}
            change(HANDOVERS, "task_id IS NULL AND settled IS NULL", **fate)
        case _:
            after = [some.id] if some and not some.is_closed else None
            planning.add(space, None, planning.Wording(word, after=after))


def knowledge(space):
    db, me = space.db, ledger.clone_id(space.db)
    tasks = TASKS.where(db, "1")
    uids = {task.id: task.uid for task in tasks}
    found = {}
    for task in tasks:
        # Each of the machines that took it at once keeps it for itself.
        holder = "several" if task.rivals else task.begun_at and (task.machine or me)
        found[task.uid] = task.intent, task.details, task.after, scope_of(db, task), task.outcome, holder
    found |= {one.uid: (one.answer, uids.get(one.task_id)) for one in QUESTIONS.where(db, "1")}
    found |= {one.uid: (one.pinned, one.retracted_at) for one in DECISIONS.where(db, "1")}
    return found | {one.uid: (one.settled, uids.get(one.task_id)) for one in HANDOVERS.where(db, "1")}


@pytest.mark.parametrize("seed", [0, 1, 3, 5, 12])
def test_three_clones_agree(remote, clones, seed, monkeypatch):
    chance, real_time, skew = random.Random(seed), time.time, 0
    monkeypatch.setattr(time, "time", lambda: real_time() + skew)
    machines = [(workspace(clone), chance.choice([0, 0, 3600, -3600])) for clone in (*clones, remote.clone())]
    for step in range(120):
        space, skew = chance.choice(machines)
        if (luck := chance.random()) < 0.2:
            assert publish(space, "origin", every_branch=False, dry_run=False)["held_back"] == []
        elif luck < 0.4:
            assert resume(space, "origin")["skipped"] == []
        else:
            act(space, chance, f"word{step}")
    for _ in range(8):  # Settling a rivalry is itself news, which takes further rounds.
        news = 0
        for space, skew in chance.sample(machines, 3):  # noqa: B007 - the clock reads it.
            news += publish(space, "origin", every_branch=False, dry_run=False)["pushed"]
            news += resume(space, "origin")["records"]
        if not news:
            break
    first, second, third = (knowledge(space) for space, _ in machines)
    assert first == second == third and len(first) > 3 and not news
