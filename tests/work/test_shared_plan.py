"""One plan on several machines."""

import json
import shutil

import pytest

from tests.support import Repo
from tests.work.remotes import TOKEN, exchange, follow, machine, plant, published, sync


def tasks(clone):
    return {task["intent"]: task for task in clone.json("task", "list", "--all")["tasks"]}


def states(clone):
    return {intent: task["state"] for intent, task in tasks(clone).items()}


def take(clone, name):
    session = clone.session(name)
    session.run("task", "next")
    return session


def test_a_task_finished_and_a_question_answered_on_the_second_machine_are_closed_on_both(remote, clones):
    a, b = clones
    first = a.session("first")
    first.announce("THE-TASK", "src")
    first.run("question", "add", "THE-QUESTION")
    first.hand_over("THE-NEXT-ACTION")
    exchange(a, b)
    assert states(b) == {"THE-TASK": "active"}
    b.run("question", "answer", 1, "THE-ANSWER")
    b.run("announce", "--task", 1)
    b.run("finish", "--outcome", "completed")
    exchange(b, a)
    assert states(a) == states(b) == {"THE-TASK": "landed"}
    assert "THE-ANSWER" in a.run("question", "list").out
    news = first.told("prompt")
    assert f"task 1 was finished on machine {machine(b)}" in news and "THE-ANSWER" in news
    assert "THE-NEXT-ACTION" not in a.session("next").briefing
    assert "THE-TASK" not in published(remote)[f"refs/majordomus/{machine(b)}"]


def test_the_plan_goes_from_any_branch_and_a_squash_is_seen_where_the_commits_never_were(remote, clones):
    a, b = clones
    b.run("task", "add", "shifts the numbers", "--scope", "other")
    a.git("switch", "-q", "--detach")
    a.run("task", "add", "first", "--scope", "src", "--details", f"See {a.root}/src/app.py")
    a.run("task", "add", "second", "--after", 1)
    a.git("switch", "-qc", "work")
    worker = take(a, "worker")
    a.write({"src/new.py": "print('new')\n"})
    a.commit()
    worker.run("finish", "--outcome", "completed")
    exchange(a, b)
    assert (states(b)["first"], states(b)["second"]) == ("done", "waiting")
    assert tasks(b)["second"]["after"] == [tasks(b)["first"]["id"]]
    assert "See src/app.py" in b.run("task", "show", tasks(b)["first"]["id"]).out
    assert str(a.root) not in str(published(remote))
    b.write({"src/new.py": "print('new')\n"})
    b.commit("squashed")
    assert (states(b)["first"], states(b)["second"]) == ("landed", "ready")
    exchange(b, a)
    assert states(a)["first"] == "landed"


def test_a_task_that_both_took_is_shown_as_such_until_one_finishes_it(clones):
    a, b = clones
    a.run("task", "add", "job")
    exchange(a, b)
    here, there = take(a, "here"), take(b, "there")
    exchange(a, b)
    for clone, other in (clones, clones[::-1]):
        assert f"also taken on machine {machine(other)}" in clone.run("task", "list").out
        assert (tasks(clone)["job"]["state"], tasks(clone)["job"]["machine"]) == ("active", None)
    here.run("finish", "--outcome", "completed")
    exchange(a, b)
    assert states(b) == {"job": "landed"} and "stop working on it" in there.told("prompt")


def test_when_one_of_two_takers_releases_it_the_other_has_it(clones):
    a, b = clones
    a.run("task", "add", "job")
    exchange(a, b)
    take(a, "here")
    take(b, "there").run("task", "release", 1)
    exchange(b, a)
    exchange(a, b)
    assert (tasks(b)["job"]["state"], tasks(b)["job"]["machine"]) == ("active", machine(a))


def test_a_knowing_hand_over_is_no_rivalry(clones):
    a, b = clones
    a.run("task", "add", "job")
    for number, (giver, taker) in enumerate([(a, b), (b, a), (a, b)]):
        session = take(giver, f"s{number}")
        session.hand_over(f"STEP-{number}")
        session.hook("end")
        exchange(giver, taker)
        job = tasks(taker)["job"]
        assert (job["state"], job["machine"], job["also_taken_on"]) == ("paused", machine(giver), [])
        assert f"STEP-{number}" in taker.run("task", "show", 1).out


def test_a_drop_beats_a_later_taking_that_did_not_know_of_it(clones):
    a, b = clones
    a.run("task", "add", "job")
    exchange(a, b)
    a.run("task", "drop", 1)
    late = take(b, "late")
    exchange(b, a)
    assert states(a) == states(b) == {"job": "dropped"} and "was dropped on machine" in late.told("prompt")


def test_an_edit_beats_what_it_had_seen_from_a_clock_that_runs_ahead(clones):
    a, b = clones
    a.run("task", "add", "job")
    a.run("task", "edit", 1, "--details", "AHEAD")
    a.sql("UPDATE tasks SET stamps = json_set(stamps, '$.details', 9e9)")
    exchange(a, b)
    b.run("task", "edit", 1, "--details", "AFTERWARDS")
    a.run("task", "edit", 1, "--scope", "docs")
    exchange(b, a)
    for clone in clones:
        assert "AFTERWARDS" in clone.run("task", "show", 1).out and tasks(clone)["job"]["scope"] == ["docs"]


def test_decisions_are_retracted_replaced_and_discarded_everywhere(clones):
    a, b = clones
    for word in ("RETRACTED", "REPLACED"):
        a.run("decision", word, "--why", "x")
    a.git("switch", "-qc", "spike")
    a.write({"spike.py": "spike\n"})
    a.commit()
    a.run("decision", "SPIKE", "--why", "x")
    a.run("continuity", "publish", "--remote", "origin", "--all")
    sync(b)
    assert "SPIKE" in b.run("decision").out
    b.run("decision", "--retract", 1)
    b.run("decision", "IN-FORCE", "--why", "x", "--replaces", 2)
    a.git("switch", "-q", "main")
    a.git("branch", "-qD", "spike")
    exchange(b, a)
    for clone in clones:
        briefing = clone.session("reader").briefing
        assert [word for word in ("RETRACTED", "REPLACED", "SPIKE", "IN-FORCE") if word in briefing] == ["IN-FORCE"]


def test_notes_follow_a_renamed_branch_and_do_not_revive_with_its_name(clones):
    a, b = clones
    b.git("switch", "-qc", "fix")
    a.git("switch", "-qc", "draft")
    a.session("s").hand_over("THE-NEXT-ACTION")
    sync(a)
    a.git("branch", "-m", "fix")
    exchange(a, b)
    assert "THE-NEXT-ACTION" in b.session("before").briefing
    a.git("switch", "-q", "main")
    a.git("branch", "-qD", "fix")
    a.git("switch", "-qc", "fix")
    exchange(a, b)
    assert "THE-NEXT-ACTION" not in b.session("after").briefing


def test_an_amendment_waits_for_a_record_that_arrives_later(remote, clones):
    a, b = clones
    a.run("task", "add", "job")
    exchange(a, b)
    b.run("task", "drop", 1)
    sync(b)
    ref = f"refs/majordomus/{machine(a)}"
    commit, third = remote.git("rev-parse", ref), remote.clone()
    remote.git("update-ref", "-d", ref)
    sync(third)
    remote.git("update-ref", ref, commit)
    sync(third)
    assert states(third) == {"job": "dropped"}


def test_what_its_author_withdraws_goes_unless_it_is_being_worked_on(remote, clones):
    a, b = clones
    for intent in ("taken", "PRIVATE"):
        a.run("task", "add", intent)
    exchange(a, b)
    take(b, "s")
    b.run("task", "edit", 2, "--details", "PRIVATE too")
    sync(b)
    a.run("continuity", "unpublish")
    exchange(b, b)
    assert states(b) == {"taken": "active"} and "PRIVATE" not in str(published(remote))


def test_forgetting_a_fetched_task_leaves_its_authors_plan_alone(clones):
    a, b = clones
    a.run("task", "add", "first")
    a.run("task", "add", "second", "--after", 1)
    exchange(a, b)
    b.run("forget", "task", 1)
    a.run("task", "add", "third")
    exchange(b, a)
    assert (states(a)["second"], states(b)["second"]) == ("waiting", "ready")


def test_the_records_of_a_clone_that_moved_stay_when_its_old_ref_goes(remote, clones, tmp_path):
    a, b = clones
    a.run("task", "add", "job")
    exchange(a, b)
    moved = Repo(shutil.copytree(a.root, tmp_path / "moved"))
    advice = moved.run("continuity", "sync").out
    sync(b)
    follow(moved, advice)
    sync(b)
    assert [task["id"] for task in b.json("task", "list")["tasks"]] == [1]


def test_an_amendment_is_screened_and_goes_only_to_the_remote_of_its_record(remote, clones, tmp_path):
    a, b = clones
    a.run("task", "add", "job")
    a.run("question", "add", "Which?")
    exchange(a, b)
    b.run("task", "edit", 1, "--details", TOKEN)
    b.run("question", "answer", 1, f"{b.root}/src/app.py")
    result = sync(b)["published"]
    assert [held["command"] for held in result["held_back"]] == ["majordomus forget task 1"]
    assert [record["fields"]["answer"] for record in result["records"]] == ["src/app.py"]
    assert b.json("continuity", "publish", "--remote", tmp_path / "public", "--dry-run")["records"] == []


@pytest.mark.parametrize(
    "change",
    [{"tip": "--all"}, {"paths": ["../x"]}, {"paths": ["a/.."]}, {"paths": ["/etc"]}, {"lines": [1] * 10_001}],
    ids=["option", "outside", "parent", "absolute", "large"],
)
def test_bad_work_is_skipped_in_a_record_and_in_an_amendment(remote, clones, change):
    a, b = clones
    a.run("task", "add", "job")
    exchange(a, b)
    b.run("finish", "--task", 1, "--outcome", "completed")
    (amendment,) = sync(b)["published"]["records"]
    amendment["fields"]["work"] |= change
    record = sync(a)["published"]["records"][0] | {"uid": "other", "work": amendment["fields"]["work"]}
    plant(remote, "bad", '{"format": 2}', *map(json.dumps, [record, amendment, amendment | {"fields": {}}]))
    assert len(sync(a)["resumed"]["skipped"]) == 3


def test_format_1_is_read_and_can_be_amended(remote, clones):
    a, b = clones
    common = {"author": "a person", "branch": "main", "created_at": 1, "head": a.git("rev-parse", "HEAD")}
    task = common | {"kind": "task", "uid": "t", "intent": "old", "attended_at": 9e9, "scope": ["src"]}
    handover = common | {"kind": "handover", "derived": False, "pushed": True, "settled": None, "changed_files": []}
    handover |= {"objective": "x", "current_state": "x"}
    handovers = [handover | {"uid": f"h{at}", "created_at": at, "next_action": f"STEP-{at}"} for at in (1, 2)]
    for intent in ("old", "reworded"):
        plant(remote, "old", '{"format": 1}', *map(json.dumps, [task | {"intent": intent}, *handovers]))
        sync(a)
        assert states(a) == {intent: "paused"}
    assert a.sql("SELECT next_action FROM handovers WHERE settled IS NULL") == [("STEP-2",)]
    a.run("task", "drop", 1)
    exchange(a, b)
    assert states(b) == {"reworded": "dropped"}
