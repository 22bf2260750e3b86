"""Tasks, their states, and `task next`."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.plan.steps import add, complete, leave, squash, states, take_next


def test_the_list_says_who_has_what_and_what_the_rest_wait_for(repo):
    add(repo, "model", "--scope", "src")
    add(repo, "route", "--scope", "api", "--after", 1)
    add(repo, "guide", "--scope", "docs")
    take_next(repo.session("s"))
    assert [" ".join(line.split()) for line in repo.run("task", "list").out.splitlines()] == [
        "active 1 model claude-code:s on main",
        "ready 3 guide docs",
        "waiting 2 route waits for 1 (active)",
    ]
    assert [task["id"] for task in repo.json("task", "list", "--ready")["tasks"]] == [3]


def test_a_cycle_an_unknown_id_and_a_dropped_dependency_are_named(repo):
    add(repo, "a")
    add(repo, "b", "--after", 1)
    assert "1 waits for 2 waits for 1" in repo.refusal("task", "edit", 1, "--after", 2)
    assert "1 waits for 1" in repo.refusal("task", "edit", 1, "--after", 1)
    assert "cycle" in repo.refusal("task", "add", "c", "--parent", 1, "--after", 2)
    assert "no task 9" in repo.refusal("task", "add", "c", "--after", 9)
    assert "Task 2 comes after it" in repo.run("task", "drop", 1).out
    assert "waits for 1 (dropped)" in repo.run("task", "next", code=1).out
    assert "was dropped" in repo.refusal("task", "add", "c", "--after", 1)
    repo.run("task", "edit", 2, "--clear", "after")
    assert states(repo) == {1: "dropped", 2: "ready"}


def test_a_task_arrives_with_its_details_handover_questions_and_rules(repo):
    rules = {"money": "src/**/*.py", "prose": "docs/**"}
    repo.write({f".ai/repo/rules/{name}.md": f"---\npaths: {paths}\n---\nx" for name, paths in rules.items()})
    add(repo, "model", "--scope", "src", "--details", "THE-DETAILS")
    take_next(first := repo.session("first"))
    first.run("question", "add", "THE-QUESTION")
    leave(first, "model", "THE-NEXT-ACTION")
    first.run("task", "release", 1)
    told = repo.session("second").run("task", "next").out
    assert all(word in told for word in ("THE-DETAILS", "THE-QUESTION", "THE-NEXT-ACTION", "money.md"))
    assert "prose.md" not in told
    repo.write({".ai/repo/rules/prose.md": "---\npaths: src/app.py\n---\nx"})
    assert "prose.md" in repo.run("task", "show", 1).out


def test_an_overlapping_task_is_passed_over_and_a_planned_one_claims_nothing(repo):
    for scope in ("src", "src/*.py", "docs"):
        add(repo, scope, "--scope", scope)
    assert repo.session("bystander").edit("src/app.py") == ("", True)
    assert [take_next(repo.session(name))["task"]["id"] for name in "ab"] == [1, 3]
    assert "Task 2 overlaps task 1, which claude-code:a has" in take_next(repo.session("c"))["reason"]


@pytest.mark.parametrize("how", ["merge", "rebase", "squash"])
def test_a_dependent_is_ready_once_the_work_has_landed(repo, how):
    add(repo, "first", "--scope", "src")
    add(repo, "second", "--scope", "docs", "--after", 1)
    feature, stale = repo.worktree("feature"), repo.worktree("stale")
    take_next(worker := feature.session("worker"))
    complete(worker, "src/app.py")
    assert (states(repo), states(feature)) == ({1: "done", 2: "waiting"}, {1: "done", 2: "ready"})
    assert "waits for task 1" in repo.refusal("announce", "--task", 2)
    repo.write({"other.txt": "x"})
    repo.commit()
    if how == "squash":
        squash(repo, "feature")
    elif how == "rebase":
        repo.git("cherry-pick", "feature")
    else:
        repo.git("merge", "-q", "--no-edit", "feature")
    repo.git("worktree", "remove", feature.root)
    repo.git("branch", "-D", "feature")
    repo.write({"src/app.py": "rewritten\n"})
    repo.commit()
    assert states(repo) == {1: "landed", 2: "ready"}
    assert "Bring in the trunk first" in take_next(stale.session("late"))["warnings"][0]


def test_uncommitted_work_is_said_and_has_not_landed(repo):
    session = repo.session("s")
    session.announce("fix", "src")
    session.edit("src/app.py")
    assert "still uncommitted in src/app.py" in session.run("finish", "--outcome", "completed").out
    repo.git("commit", "-q", "--allow-empty", "-m", "unrelated")
    assert states(repo) == {1: "done"}
    repo.commit()
    assert states(repo) == {1: "landed"}


def test_a_person_can_vouch_for_a_landing(repo):
    worker = repo.worktree("feature").session("worker")
    worker.announce("fix", "src")
    assert "not completed" in repo.refusal("task", "landed", 1)
    complete(worker, "src/app.py")
    assert "only a person" in worker.run("task", "landed", 1, code=1).err
    repo.run("task", "landed", 1)
    assert states(repo) == {1: "landed"}


def test_a_goal_needs_its_children_closed_and_its_guarantees_proven(repo):
    repo.write({".ai/repo/guarantees.yaml": "guarantees:\n  - {id: holds, statement: x, files: [src], test: 'true'}\n"})
    repo.commit()
    assert "holds" in repo.refusal("task", "add", "goal", "--proves", "hold")
    add(repo, "goal", "--proves", "holds")
    add(repo, "step", "--parent", 1, "--scope", "src")
    add(repo, "needless", "--parent", 1)
    repo.run("task", "drop", 3)
    assert "task 2, is open" in repo.run("finish", "--task", 1, "--outcome", "completed", code=1).out
    assert take_next(session := repo.session("s"))["task"]["id"] == 2
    complete(session, "src/app.py")
    assert take_next(session)["task"]["id"] == 1
    assert "holds is not_run" in session.run("finish", "--outcome", "completed", code=1).out
    repo.run("evidence", "record")
    session.run("finish", "--outcome", "completed")
    assert states(repo) == {1: "landed", 2: "landed", 3: "dropped"}


def test_a_blocked_task_waits_for_its_answer_or_for_its_id(repo):
    session = repo.session("s")
    for intent in ("asks", "stuck"):
        session.announce(intent, intent)
        if intent == "asks":
            session.run("question", "add", "Which?")
        leave(session, intent, "go on")
        session.run("finish", "--outcome", "blocked")
    assert "waits for the answer to question 1" in take_next(session)["reason"]
    repo.run("question", "answer", 1, "That.")
    assert states(repo) == {1: "paused", 2: "blocked"}
    assert repo.json("announce", "--task", 2)["task"]["state"] == "active"


def test_waiting_ends_when_a_task_is_added(repo):
    session = repo.session("s")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(session.run, "task", "next", "--wait", 60)
        time.sleep(1)
        add(repo, "THE-LATE-TASK")
        assert "THE-LATE-TASK" in waiting.result().out


def test_sixteen_sessions_race_for_eight_tasks(repo):
    for number in range(8):
        add(repo, f"task {number}", "--scope", f"part{number}")
    with ThreadPoolExecutor(16) as pool:
        sessions = list(pool.map(repo.session, (f"s{number}" for number in range(16))))
        results = list(pool.map(take_next, sessions))
    assert sorted(result["task"]["id"] for result in results if result["task"]) == list(range(1, 9))
    assert len({task["holder"] for task in repo.json("task", "list")["tasks"]}) == 8


def test_a_prompt_can_start_plainly_when_nothing_is_owed(repo):
    repo.write({".ai/repo/prompts/p.md": "{% if owed %}Do {{ owed.intent }}: {{ owed.command }}{% endif %}"})
    assert not repo.run("prompt", "render", "p").out.strip()
    assert "Nothing is owed." in repo.session("s").briefing
    add(repo, "model")
    assert repo.run("prompt", "render", "p").out.strip() == 'Do "model": majordomus task next'
    assert 'Owed: ready task 1: "model"' in repo.session("t").briefing
