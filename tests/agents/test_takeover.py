"""What the real agents write in their transcripts, and one taking over from another."""

import pytest

from majordomus.providers import AGENTS
from tests.agents import harness
from tests.agents.harness.json_files import merge_into
from tests.agents.harness.model import Failure, ToolCall
from tests.agents.test_entering import wrapper_lines

ASKED = "Add refunds, and NEVER-TOUCH-BILLING"
LIMIT = Failure(429, {"type": "error", "error": {"type": "rate_limit_error", "message": "LIMIT-REACHED"}})


def stored(repo):
    return b"".join(path.read_bytes() for path in repo.state.rglob("*") if path.is_file())


def test_codex_carries_on_when_claude_hits_a_limit(repo, launch):
    claude = launch("claude-code", repo)
    claude.env |= {"CLAUDE_CODE_MAX_RETRIES": "0", "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1"}
    claude.script(
        "WHAT-SHALL-I-DO",
        claude.shell("majordomus announce refunds --scope src"),
        *(ToolCall("TaskCreate", {"subject": subject, "description": "d"}) for subject in ("MODEL", "ROUTE")),
        ToolCall("TaskUpdate", {"taskId": "1", "status": "completed"}),
        claude.pause(),
        claude.write(repo / "src/model.py", "CENTS = 100\n"),
        LIMIT,
    )
    terminal = claude.terminal(repo.root, rc=wrapper_lines(repo, "bash"))
    terminal.type(claude.command)
    terminal.wait_for("WHAT-SHALL-I-DO")
    terminal.type(ASKED)
    claude.wait_until_paused()
    terminal.type("AMOUNTS-IN-CENTS")
    claude.resume()
    terminal.wait_for("LIMIT-REACHED")
    assert not any(words in stored(repo) for words in (b"BILLING", b"IN-CENTS", b"SHALL-I-DO"))

    (peer,) = repo.peers()
    assert repo.json("takeover", peer)["handover"]["current_state"].splitlines() == [
        f"Asked: {ASKED}",
        "Asked: AMOUNTS-IN-CENTS",
        "To do (completed): MODEL",
        "To do (pending): ROUTE",
        "Its last words: WHAT-SHALL-I-DO",
        "It changed src/model.py.",
    ]
    codex = launch("codex", repo)
    codex.terminal(repo.root, rc=wrapper_lines(repo, "bash")).type(codex.command)
    first = codex.wait_for(1)
    assert ASKED in first.text and "go on without asking" in first.text
    assert not any(ASKED in message for message in first.user_messages)

    claude.model.abandon_script()
    before = len(claude.requests)
    terminal.type("are you back?")
    assert "it is no longer yours" in claude.wait_for(before + 1).text
    assert not repo.faults()


@pytest.mark.parametrize("name", harness.AGENTS)
def test_a_real_transcript_gives_the_request_the_list_and_the_last_words(repo, launch, home, name):
    agent, options = launch(name, repo), []
    if name == "claude-code":
        agent.env |= {"CLAUDE_CODE_ENABLE_TODO_TOOLS": "1", "CLAUDE_CODE_ENABLE_TASKS": "0"}
        plan = ToolCall("TodoWrite", {"todos": [{"content": "ROUTE", "status": "pending", "activeForm": "x"}]})
    elif name == "codex":
        options = ["-c", "tools.update_plan.enabled=true"]
        plan = ToolCall("exec", 'text(await tools.update_plan({plan: [{step: "ROUTE", status: "pending"}]}))')
    elif name == "opencode":
        plan = ToolCall("todowrite", {"todos": [{"content": "ROUTE", "status": "pending", "priority": "high"}]})
    elif name == "copilot":
        plan = ToolCall("sql", {"description": "d", "query": "INSERT INTO todos (id, title) VALUES ('a', 'ROUTE')"})
    else:
        merge_into(home / ".gemini/settings.json", {"tools": {"allowed": ["write_todos"]}})
        plan = ToolCall("write_todos", {"todos": [{"description": "ROUTE", "status": "pending"}]})
    agent.script(plan, "HALF-WAY")
    agent.run(ASKED, repo.root, options)
    ((path,),) = repo.sql("SELECT transcript FROM sessions")
    assert AGENTS[name].outside().recall(path) == ([ASKED], [("pending", "ROUTE")], "HALF-WAY", True)
    assert b"BILLING" not in stored(repo) and b"HALF-WAY" not in stored(repo)
