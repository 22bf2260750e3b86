"""What a session is told is owed, after several agents have come and gone."""

import shutil

import pytest

from tests.plan.steps import complete, leave, squash, states


def owed(repo, name="reader"):
    return next(line for line in repo.session(name).briefing.split("\n") if "owed" in line.lower())


def paused(repo, intent, scope="src", question=None):
    session = repo.session(intent)
    session.announce(intent, scope)
    if question:
        session.run("question", "add", question)
    leave(session, intent, f"NEXT-{intent}")
    session.hook("end")


@pytest.mark.parametrize("outcome", ["partial", "blocked"])
def test_a_handover_is_settled_only_by_its_own_task(repo, outcome):
    a, b = repo.session("a"), repo.session("b")
    a.announce("billing", "src")
    leave(a, "billing", "NEXT-billing")
    a.run("finish", "--outcome", outcome)
    b.announce("typo", "docs")
    complete(b, "docs/guide.md")
    assert 'Next Action: "NEXT-billing"' in repo.session("c").briefing
    b.run("announce", "--task", 1)
    complete(b, "src/app.py")
    assert "NEXT-billing" not in repo.session("d").briefing


def test_one_with_no_task_is_settled_only_by_a_session_that_took_it_up(repo):
    leave(repo.session("a"), "billing", "NEXT-billing")
    b = repo.session("b")
    assert "announce --handover 1" in b.announce("typo", "docs")["warnings"][0]
    complete(b, "docs/guide.md")
    assert "announce --handover 1" in owed(repo)
    b.run("announce", "--handover", 1, "--scope", "src")
    complete(b, "src/app.py")
    assert owed(repo, "later") == "Nothing is owed."


def test_each_task_has_its_own_next_action(repo):
    paused(repo, "billing")
    paused(repo, "search", "docs")
    taker = repo.session("taker")
    assert "NEXT-billing" in taker.briefing and "NEXT-search" in taker.briefing
    for told in (taker.run("announce", "--task", 1).out, taker.run("context").out, taker.run("handover", "--show").out):
        assert "NEXT-billing" in told and "NEXT-search" not in told


@pytest.mark.parametrize("move", [("branch", "-m", "renamed"), ("checkout", "-q", "--detach", "HEAD~")])
def test_records_follow_their_branch(repo, move):
    repo.git("switch", "-qc", "fix")
    repo.commit()
    paused(repo, "billing", question="THE-QUESTION")
    repo.git(*move)
    briefing = repo.session("reader").briefing
    assert all(word in briefing for word in ("Owed: paused task 1", "NEXT-billing", "THE-QUESTION"))


def test_a_name_used_again_starts_clean(repo):
    repo.git("switch", "-qc", "fix")
    repo.write({"src/app.py": "fixed\n"})
    repo.commit()
    repo.run("question", "add", "LOOSE-QUESTION")
    paused(repo, "drop the table", question="THE-QUESTION")
    repo.git("switch", "-q", "main")
    squash(repo, "fix")
    repo.git("branch", "-D", "fix")
    repo.git("switch", "-qc", "fix")
    session = repo.session("reader")
    assert "drop the table" not in session.briefing and "QUESTION" not in session.briefing
    assert not session.announce("new", "src")["overlaps"]
    complete(session, "src/app.py")
    assert "on fix, which is gone" in repo.run("task", "list").out


def test_a_rebase_is_named(repo):
    feature = repo.worktree("feature")
    feature.write({"src/app.py": "mine\n"})
    feature.commit()
    paused(feature, "billing")
    repo.write({"other.txt": "x"})
    repo.commit()
    feature.git("rebase", "-q", "main")
    assert "diverged: rebased" in feature.run("handover", "--show").out and "Ask the user first" in owed(feature)
    feature.git("reset", "-q", "--hard", "main")
    assert "diverged;" in feature.run("handover", "--show").out


def test_it_asks_first_about_old_work(repo):
    paused(repo, "billing")
    assert "Ask" not in owed(repo)
    repo.sql("UPDATE handovers SET created_at = created_at - 35 * 86400")
    assert "Ask the user first, since it is old" in owed(repo, "later")


def test_quick_fixes_that_were_committed_are_not_owed(repo):
    for name in "abc":
        session = repo.session(name)
        assert not session.announce(f"fix {name}", "src")["overlaps"]
        session.edit("src/app.py", name)
        repo.commit()
        session.hook("end")
    assert owed(repo) == "Nothing is owed."
    assert repo.run("task", "list").out.count("not verified") == 3


@pytest.mark.parametrize("command", [("task", "drop", 1), ("finish", "--task", 1, "--outcome", "abandoned")])
def test_a_dead_agents_task_is_dropped_from_anywhere(repo, sleepers, command):
    feature, agent = repo.worktree("feature"), sleepers.start()
    feature.session("dead", pid=agent.pid).announce("lost", "src")
    agent.kill()
    agent.wait()
    shutil.rmtree(feature.root)
    repo.run(*command)
    assert states(repo) == {1: "dropped"}


def test_announcing_again_says_what_it_replaced(repo):
    repo.run("announce", "FIRST", "--scope", "src")
    told = repo.run("announce", "SECOND", "--scope", "docs").out
    assert 'replaced "FIRST"' in told and "task add" in told


def test_only_a_person_ends_a_live_peers_task_and_the_peer_is_told(repo):
    a, b = repo.session("a"), repo.session("b")
    a.announce("mine", "src")
    for command in (("finish", "--outcome", "completed", "--task"), ("task", "drop"), ("task", "release")):
        assert "claude-code:a is working on task 1" in b.run(*command, 1, code=1).err
    repo.run("finish", "--task", 1, "--outcome", "completed")
    assert "a person has ended your task 1" in a.told("prompt")


def test_a_resumed_session_learns_that_its_task_was_taken(repo):
    a = repo.session("a")
    a.announce("mine", "src")
    a.hook("end")
    repo.session("b").run("task", "next")
    told = a.start("resume")
    assert "Your task" not in told and "has taken over task 1" in told


def test_a_committed_edit_holds_nobody_back(repo):
    repo.session("a").edit("src/app.py", "a\n")
    repo.commit()
    b = repo.session("b")
    assert [b.edit("src/app.py", text) for text in ("b\n", "again\n")] == [("", True)] * 2
    assert not repo.json("peers")["overlaps"]


def test_what_was_dirty_in_another_worktree_is_not_blamed_on_a_newcomer(repo):
    other = repo.worktree("other")
    other.write({"theirs.txt": "x"})
    session = repo.session("s")
    session.repo = other
    session.hook("prompt")
    session.hook("end")
    assert not other.json("handover", "--show")["handovers"]
    paused(repo, "billing")
    other.run("announce", "--task", 1)
    assert "theirs.txt" not in other.run("finish", "--outcome", "completed").out


def test_others_changes_do_not_stop_a_finish(repo):
    session = repo.session("s")
    session.announce("fix", "src")
    repo.write({"README.md": "by a person"})
    repo.git("worktree", "add", "-q", "-b", "x", ".claude/worktrees/x")
    told = session.run("finish", "--outcome", "completed").out
    assert "README.md" in told and "leave what you did not change" in told and "worktrees" not in told


def test_a_question_is_for_a_person(repo):
    asker, peer = repo.session("asker"), repo.session("peer")
    asker.announce("clean up", "src")
    asker.run("question", "add", "May I drop the table?")
    told = asker.run("finish", "--outcome", "completed", code=1).out
    assert "ask your user" in told and "question answer" not in told
    assert "is for a person" in peer.run("question", "answer", 1, "Yes", code=1).err
    asker.run("question", "answer", 1, "No")
    assert "relayed by claude-code:asker" in repo.run("question", "list").out
    assert "relayed by claude-code:asker" in repo.session("reader").briefing


def test_only_decisions_that_hold_are_told(repo):
    def decide(what, *options):
        return repo.json("decision", what, "--why", "because", *options)["id"]

    decide("PINNED", "--pin")
    decide("NO-REDIS", "--replaces", decide("USE-REDIS"))
    repo.run("decision", "--retract", decide("MISTAKE"))
    for branch in ("SPIKE", "SQUASHED"):
        repo.git("switch", "-qc", branch)
        decide(f"ON-{branch}", *(("--replaces", 1) if branch == "SPIKE" else ()))
        repo.write({f"{branch}.txt": branch})
        repo.commit()
        repo.git("switch", "-q", "main")
        if branch == "SQUASHED":
            squash(repo, branch)
        repo.git("branch", "-D", branch)
    for number in range(6):
        decide(f"trifle {number}")
    told = [line for line in repo.session("reader").briefing.split("\n") if "because" in line]
    assert told[0].startswith("Pinned decision 1 ")
    trifles = [f"trifle {number}" for number in reversed(range(6))]
    assert [line.split('"')[1] for line in told] == ["PINNED", *trifles, "ON-SQUASHED", "NO-REDIS"]
    listed = {one["what"]: one["state"] for one in repo.json("decision")["decisions"]}
    assert [listed[what] for what in ("USE-REDIS", "MISTAKE", "ON-SPIKE")] == ["replaced", "retracted", "never landed"]


def test_a_sessions_story_keeps_its_own_words_and_the_outcome(repo):
    paused(repo, "billing")
    b = repo.session("b")
    b.run("announce", "REWORDED", "--task", 1)
    complete(b, "src/app.py")
    stories = [repo.json("session", "show", name)["tasks"] for name in ("billing", "b")]
    assert stories == [
        [{"id": 1, "intent": "billing", "outcome": "taken over"}],
        [{"id": 1, "intent": "REWORDED", "outcome": "completed"}],
    ]


def test_a_scope_is_the_one_that_was_meant(repo):
    repo.write({"packages/web/src/a.js": ""})
    for typed in ("packages/web/src", "src"):
        announced = repo.json("announce", "x", "--scope", typed, folder="packages/web")
        assert announced["task"]["scope"] == ["packages/web/src"]
    assert "../../docs" in repo.refusal("announce", "x", "--scope", "docs", folder="packages/web")
    task = repo.json("announce", "--scope", "docs", "Write the guide")["task"]
    assert (task["intent"], task["scope"]) == ("Write the guide", ["docs"])
    assert "reads like an intent" in repo.refusal("announce", "--scope", "Write the guide")


def test_a_terminal_that_outlives_its_agent_is_a_persons(repo):
    repo.session("gone").hook("end")
    inherited = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "gone"}
    assert repo.json("announce", "x", "--scope", "src", env=inherited)["task"]["holder"].startswith("shell:")
    assert not repo.peers()["gone"]["attached"]


def test_memory_is_never_refused_over_the_policy(repo):
    session = repo.session("s")
    repo.policy("sesion: {}")
    session.announce("x", "src")
    leave(session, "x", "go on")
    session.run("decision", "a", "--why", "b")
    assert "sesion" in session.run("finish", "--outcome", "completed", code=1).err
    session.run("finish", "--outcome", "partial")
