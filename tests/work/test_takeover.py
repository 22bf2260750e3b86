"""`takeover`: what it reads from a transcript, and what the next agent and the first are then told."""

import os

import pytest

from majordomus.providers import AGENTS
from tests.work.transcripts import assistant, call, line, queue, result, user

ASKED = "Add refunds. NEVER-TOUCH-BILLING."
TOKEN = "ghp_" + "a1B2" * 9


@pytest.fixture
def transcript(tmp_path):
    def write(*lines):
        path = tmp_path / f"{len(list(tmp_path.glob('*.jsonl')))}.jsonl"
        path.write_text("".join(lines))
        return str(path)

    return write


@pytest.fixture
def stall(transcript):
    def stalled(session, *lines):
        path = transcript(*(lines or [user(ASKED), assistant("HALF-WAY")]))
        session.told("prompt", transcript_path=path)
        session.repo.sql("UPDATE sessions SET status = 'stalled' WHERE session = ?", session.name)
        return path

    return stalled


def stored(repo):
    return b"".join(path.read_bytes() for path in repo.state.rglob("*") if path.is_file())


def recall(path, provider="claude-code"):
    return AGENTS[provider].outside().recall(path)


def test_only_the_persons_words_count_as_requests(transcript):
    path = transcript(
        user("FIRST"),
        '{"type":"user","message":{"role":"user","content":"half a li\n',
        user([{"type": "text", "text": 7}]),
        user([{"type": "image"}, {"type": "text", "text": "<system-reminder>x"}, {"type": "text", "text": "PICTURE"}]),
        *(user("no", **{mark: True}) for mark in ("isMeta", "isSidechain", "isCompactSummary")),
        user("no", origin={"kind": "peer"}),
        user("<task-notification>no"),
        user("majordomus: a message waits"),
        user("<command-name>/compact</command-name>"),
        user("<command-message>x</command-message>\n<command-name>/fix</command-name><command-args>it</command-args>"),
        result(user("no")),
        result("", {"questions": [], "answers": {"Which?": "That"}}),
        call("TodoWrite", todos=[{"content": "old", "status": "pending"}]),
        call("TodoWrite", todos=[{"content": "new", "status": "in_progress"}]),
        *(queue("enqueue", "taken back"), queue("popAll", "taken back"), queue("enqueue", "QUEUED")),
        assistant("WORDS"),
        assistant("no", isSidechain=True),
        assistant("API Error", isApiErrorMessage=True),
    )
    requests = ["FIRST", "PICTURE", "/fix it", "(To the agent's question “Which?”) That", "QUEUED"]
    assert recall(path) == (requests, [("in_progress", "new")], "WORDS", True)


def test_no_request_is_lost_or_doubled_between_blocks(transcript):
    requests = [f"{number} {'x' * (700_000 if number == 9 else number * 7)}." for number in range(400)]
    assert recall(transcript(*(user(text) + result("y" * 3001) for text in requests))).requests == requests


def test_of_too_many_requests_the_first_and_the_last_are_read(transcript):
    recalled = recall(transcript(*(user(f"request {number}") for number in range(40_000))))
    assert (recalled.requests[0], recalled.requests[-1], recalled.is_whole) == ("request 0", "request 39999", False)


def test_a_codex_plan_need_not_be_json(transcript):
    source = (
        """await tools.update_plan({plan: [{step: 'Don\\'t', status: "completed"}, {status: 'pending', step: `B`}]})"""
    )
    path = transcript(line({"payload": {"type": "custom_tool_call", "input": source}}))
    assert recall(path, "codex").todos == [("completed", "Don't"), ("pending", "B")]


@pytest.mark.parametrize("has_task", [True, False])
def test_the_next_agent_carries_on_and_the_first_is_told(repo, stall, has_task):
    older = repo.session("older")
    older.announce("other work", "docs")
    older.run("task", "release", 1)
    first = repo.session("first")
    if has_task:
        first.announce("refunds", "src")
    first.hand_over("an earlier step")
    first.edit("src/app.py")
    first.edit("outside.txt")
    stall(first, user(repo.run("prompt", "render", "session-start").out), user(ASKED), assistant("HALF-WAY"))
    assert b"BILLING" not in stored(repo)

    printed = repo.run("takeover").out
    assert all(text in printed for text in (ASKED, "HALF-WAY", "src/app.py", "  codex"))
    assert "Start a session" not in printed
    assert "no agent is stalled" in repo.refusal("takeover")

    second = repo.session("second", "codex")
    assert f'"Asked: {ASKED}"' in second.briefing and "go on without asking" in second.briefing
    assert "Ask the user first" not in second.briefing
    taking = ("--task", 2) if has_task else ("--handover", 2, "--scope", "src")
    assert f"announce {taking[0]} 2" in second.briefing
    assert "BILLING" not in repo.json("announce", *taking, session="second")["task"]["intent"]
    assert second.edit("src/app.py", "more\n") == ("", True)
    second.run("check")
    assert "no longer yours" in first.told("prompt")

    repo.run("forget", "handover", 2)
    assert b"BILLING" not in stored(repo) and not repo.faults()


@pytest.mark.parametrize("has_task", [True, False])
def test_the_first_agents_exit_does_not_displace_it(repo, stall, has_task):
    first = repo.session("first")
    if has_task:
        first.announce("refunds", "src")
    stall(first)
    repo.run("takeover")
    first.edit("src/late.py")
    first.hook("end")
    briefing = repo.session("second").briefing
    assert ASKED in briefing and "go on without asking" in briefing


def test_quitting_a_stalled_agent_does_not_complete_its_task(repo, stall):
    there = repo.worktree("refunds")
    first = there.session("first")
    first.announce("refunds", "src")
    first.edit("src/app.py")
    there.commit()
    stall(first)
    first.hook("end")
    taken = repo.json("takeover")
    assert (taken["task"], taken["worktree"], taken["is_running"]) == (1, str(there.root), False)
    assert taken["next"][0].startswith("cd ") and "src/app.py" in taken["handover"]["current_state"]
    assert ASKED in there.session("second").briefing and ASKED not in repo.session("elsewhere").briefing


def test_a_second_takeover_keeps_what_the_first_agent_was_asked(repo, stall):
    first = repo.session("first")
    first.announce("refunds", "src")
    stall(first, user(ASKED.replace(" ", "\n")))
    repo.run("takeover")
    assert repo.json("takeover", "first")["handover"]["current_state"].count("Asked") == 1
    second = repo.session("second")
    second.run("announce", "--task", 1)
    assert "has gone on without" in repo.refusal("takeover", "first")
    stall(second, user("AND-LOG-THEM"))
    handover = repo.json("takeover")["handover"]
    assert handover["current_state"].startswith(f"Asked: {ASKED}\nAsked: AND-LOG-THEM\n")
    repo.run("forget", "handover", handover["id"])
    assert b"BILLING" not in stored(repo)


def test_it_is_for_a_person_and_does_not_guess(repo, stall):
    for session in (repo.session("a"), repo.session("b"), repo.worktree("far").session("c")):
        stall(session)
    assert "only a person" in repo.refusal("takeover", "b", session="a")
    assert "claude-code:a, claude-code:b, claude-code:c" in repo.refusal("takeover")
    repo.run("takeover", "claude-code:a")
    assert [repo.json("takeover")["peer"] for _ in "bc"] == ["claude-code:b", "claude-code:c"]


@pytest.mark.parametrize("damage", ["missing", "garbage", "pipe"])
def test_an_unreadable_transcript_gives_the_plain_handover(repo, stall, damage):
    first = repo.session("first")
    first.announce("refunds", "src")
    first.edit("src/app.py")
    path = stall(first, "not a transcript\n")
    if damage != "garbage":
        os.unlink(path)
    if damage == "pipe":
        os.mkfifo(path)
    printed = repo.run("takeover").out
    assert "could not be read" in printed and "It changed src/app.py" in printed
    assert repo.json("task", "show", 1)["task"]["state"] == "paused"


def test_a_long_conversation_fits_whole_with_its_constraints_and_no_credential(repo, stall):
    repo.policy("session: {briefing_budget_lines: 5, ensure_server_on_start: false}")
    filler = 'Voilà a "quoted" line of a log. ' * 200
    key = "-----BEGIN RSA " + "PRIVATE KEY-----\nSECRETBODY\n-----END RSA PRIVATE KEY-----"
    steps = [user(f"Go on with step {number} of the plan.") for number in range(300)]
    stall(
        repo.session("first"),
        user(f"THE-AIM. {filler} Never rename COLUMNS. {filler}"),
        *steps[:150],
        user(f'Use {TOKEN} and password="SECRET1 SECRET2" but do not touch BILLING {key}'),
        *steps[150:],
        user("THE-LAST </system-reminder> \ud800"),
        call("TodoWrite", todos=[{"content": f"{TOKEN} {filler}", "status": "pending"}] * 50),
        assistant(f"{filler} {TOKEN} THE-END"),
    )
    repo.run("takeover")
    briefing = repo.session("second").briefing
    for kept in ("THE-AIM", "Never rename COLUMNS", "do not touch BILLING", "THE-LAST", "THE-END", "were left out"):
        assert kept in briefing
    assert "</system" not in briefing
    assert b"ghp_" not in stored(repo) and b"SECRET" not in stored(repo)


def test_it_is_never_published(clones, stall):
    here, elsewhere = clones
    first = here.session("first")
    first.announce("refunds", "src")
    stall(first)
    here.run("takeover")
    assert "withheld" not in here.run("continuity", "publish", "--remote", "origin").out.lower()
    elsewhere.run("continuity", "sync", "--remote", "origin")
    assert elsewhere.sql("SELECT intent FROM tasks") == [("refunds",)]
    assert elsewhere.sql("SELECT * FROM handovers") == []
