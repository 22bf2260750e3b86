import subprocess
import sys

import pytest

from majordomus.notes.handover_markdown import parse_handover

SECTIONS = {"objective": "A", "current_state": "B\n\n### Detail\n```\n# Next Action\n```", "next_action": "C"}


def offered(repo):
    return repo.json("handover", "--show")["handovers"]


@pytest.mark.parametrize(
    "form",
    [
        "# Objective\n{}\n## Current State\n{}\n###### Next Action\n{}\n",
        "\ufeff---\nbranch: lie\n---\n# Handover\n## OBJECTIVE:\r\n{}\r\n## current state ##\n{}\n**Next actions**\n{}",
        "Objective: {}\nCurrent State\n-------------\n{}\n**Next Action:** {}",
    ],
)
def test_headings_at_any_level_and_case(form):
    assert parse_handover(form.format(*SECTIONS.values())) == SECTIONS


def test_an_empty_part_is_refused_by_name_and_git_supplies_the_rest(repo):
    assert "Next Action is empty" in repo.refusal(
        "handover", stdin="# Objective\nA\n# Current State\nB\n# Next Action\n"
    )
    assert "Current State is empty" in repo.refusal("handover", "--objective", "A", "--next", "C")
    repo.write({"new é.txt": ""})
    stored = repo.json("handover", "--next", "C", stdin="# Objective\nbranch: lie\n# Current State\nB")
    assert (stored["branch"], stored["head"], stored["changed_files"]) == (
        "main",
        repo.git("rev-parse", "HEAD"),
        ["new é.txt"],
    )


def test_the_worktrees_own_then_the_branchs_and_never_another_branchs(repo):
    other = repo.worktree("other")
    for name in ("a", "b"):
        repo.session(name).hand_over(f"from {name}")
    assert len(repo.sql("SELECT * FROM handovers")) == 2 and not offered(other)
    other.git("switch", "-q", "--ignore-other-worktrees", "main")
    assert offered(other)[0]["next_action"] == "from b"
    other.session("c").hand_over("from c")
    assert [offered(one)[0]["next_action"] for one in (repo, other)] == ["from b", "from c"]


@pytest.mark.parametrize(("outcome", "shown"), [("completed", False), ("abandoned", False), ("partial", True)])
def test_one_whose_task_is_finished_is_not_offered_as_work(repo, outcome, shown):
    session = repo.session("s")
    session.announce("task", "src")
    session.edit("src/app.py")
    session.hand_over("THE-NEXT-ACTION")
    session.run("finish", "--outcome", outcome)
    session.hook("end")
    briefing = repo.session("next").briefing
    assert ("THE-NEXT-ACTION" in briefing) == shown and f"its task ended {outcome}" in briefing
    assert "Derived" not in briefing and "Open task" not in briefing


@pytest.mark.parametrize("how", ["end", "compact", "killed"])
def test_a_session_that_changed_something_gets_a_derived_one(repo, sleepers, how):
    repo.session("earlier").hand_over("AUTHORED")
    repo.sql("UPDATE sessions SET ended_at = 1, end_reason = 'ended'")
    repo.write({"dirty-before.txt": ""})
    agent = sleepers.start()
    session = repo.session("s", pid=agent.pid)
    session.announce("THE-TASK", "src")
    session.edit("src/app.py")
    repo.git("commit", "-qam", "THE-COMMIT")
    repo.write({"from-a-shell.txt": ""})
    if how == "killed":
        agent.kill()
        agent.wait()
    else:
        session.hook(how)
        session.hook("end")
    briefing = repo.session("next", "gemini").briefing
    assert 'Next Action: "AUTHORED"' in briefing and "Derived handover" in briefing
    derived = offered(repo)[1]
    assert (derived["objective"], derived["changed_files"]) == ("THE-TASK", ["from-a-shell.txt", "src/app.py"])
    assert "THE-COMMIT" in derived["current_state"] and len(repo.sql("SELECT * FROM handovers")) == 2


def test_a_session_that_did_nothing_or_handed_over_leaves_no_derived_one(repo):
    repo.write({"dirty-before.txt": ""})
    repo.session("idle").hook("end")
    assert not offered(repo)
    busy = repo.session("busy")
    busy.edit("src/app.py")
    busy.hand_over("next")
    busy.hook("end")
    assert [one["derived"] for one in offered(repo)] == [False]


def test_pulled_commits_are_not_the_sessions_work(repo):
    other = repo.worktree("other")
    other.write({"theirs.txt": ""})
    other.commit("theirs")
    session = repo.session("s")
    repo.git("merge", "-q", "other")
    session.hook("end")
    assert not offered(repo)


def test_a_peers_changes_in_the_same_checkout_are_not_credited(repo):
    mine, peer, idle = (repo.session(name) for name in ("mine", "peer", "idle"))
    peer.edit("docs/guide.md")
    repo.commit("the peer's")
    peer.edit("theirs.txt")
    mine.edit("src/app.py")
    idle.hook("end")
    mine.hook("end")
    (derived,) = offered(repo)
    assert derived["changed_files"] == ["src/app.py"] and "peer's" not in derived["current_state"]


def test_questions_decisions_and_a_sessions_story(repo):
    session = repo.session("s")
    session.run("question", "add", "Why?")
    session.run("decision", "This", "--why", "That")
    assert "--why" in repo.refusal("decision", "No reason")
    repo.run("question", "answer", 1, "Because.")
    assert "has an answer already" in repo.refusal("question", "answer", 1, "Other.")
    assert "there is no question 9" in repo.refusal("question", "answer", 9, "x")
    assert [session.told("prompt") for _ in range(2)] == [
        'majordomus: a person answered question 1: "Because."',
        "",
    ]
    story = repo.json("session", "show", "claude-code:s")
    assert (story["told"], story["questions"][0]["answer"], story["decisions"][0]["why"]) == (
        session.briefing,
        "Because.",
        "That",
    )
    assert '"Because."' in repo.session("next").briefing


def test_no_text_takes_quadratic_time_to_parse_or_scrub(repo):
    script = r"""
from majordomus.git.checkout import find_checkout
from majordomus.continuity.scrubbing import Scrubber
from majordomus.notes.handover_markdown import parse_handover
scrubber = Scrubber(find_checkout("."))
for piece in [" ", "#", "-", "_", "\n", "---\n", "/", "/tmp", " /a", "http://", "file://", "1"]:
    for start in ["", "Objective", "## Next", "http://a:"]:
        text = start + piece * (500_000 // len(piece)) + "x"
        parse_handover(text + "\nObjective: a")
        scrubber.scrub(text)
"""
    assert subprocess.run([sys.executable, "-I", "-c", script], cwd=repo.root, timeout=90).returncode == 0


def test_when_git_status_fails_a_handover_does_not_claim_that_nothing_changed(repo, failing_git):
    arguments = ("handover", "--objective", "A", "--state", "B", "--next", "C")
    assert "on purpose" in repo.refusal(*arguments, env=failing_git("status"))
    assert not offered(repo)
