"""An event that several wirings report is handled once, and a local layer's rules come by hook."""

import json

import pytest

RULES = ".git/.ai/repo/rules"
BOOTSTRAP = "Other agents may be working here"


def by_user_level(repo, event, **fields):
    payload = json.dumps({"session_id": "s", "cwd": str(repo.root), **fields})
    arguments = ("capture", "session", "--provider", "claude-code", "--event", event)
    return repo.run(*arguments, stdin=payload, env={"MAJORDOMUS_WIRING": "user"}).out


def test_of_two_wirings_the_first_to_report_each_event_handles_it(repo):
    session = repo.session("s")
    assert "briefing" in session.briefing and by_user_level(repo, "start", source="startup") == ""
    for text in ("one", "two"):
        repo.run("tell", "--all", text)
        assert text in by_user_level(repo, "prompt")
        repo.run("tell", "--all", "not for a twin")
        assert session.told("prompt") == ""


def test_a_user_level_hook_obeys_the_policys_switch(repo):
    repo.policy("providers: {claude-code: {hooks: false}}")
    assert by_user_level(repo, "start") == "" and not repo.peers()


@pytest.fixture
def local(bare):
    bare.commit()
    bare.run("init", "--local")
    bare.write({".git/.ai/repo/policy.yaml": "version: 1\nsession: {ensure_server_on_start: false}\n"})
    return bare


def test_rules_come_once_and_again_after_a_compaction(local):
    local.write(
        {f"{RULES}/always.md": "ALWAYS\n", f"{RULES}/py.md": "---\npaths: '*.py'\ntitle: Python\n---\nSCOPED\n"}
    )
    session = local.session("s")
    assert [session.briefing.count(text) for text in (BOOTSTRAP, "ALWAYS", "SCOPED")] == [1, 1, 0]
    assert "`majordomus rules show ID`" in session.briefing and "- `py` (`*.py`): Python" in session.briefing
    assert "ALWAYS" not in session.told("prompt") + session.start("resume")
    assert "ALWAYS" in session.activity("SubagentStart", agent_id="helper")
    local.write({f"{RULES}/always.md": "REWORDED\n"})
    session.hook("compact")
    assert "REWORDED" in session.start("compact")


def test_rules_that_do_not_fit_one_hook_come_with_the_next(local):
    local.write({f"{RULES}/{name}.md": f"RULE-{name} " + "word " * 1400 for name in "ab"})
    session = local.session("s")
    told = [session.briefing, session.told("prompt")]
    assert all(len(text) < 10_000 for text in told)
    assert ["".join(told).count(text) for text in ("briefing for", BOOTSTRAP, "RULE-a", "RULE-b")] == [1] * 4


def test_a_broken_rule_is_named_to_the_model(local):
    local.write({f"{RULES}/bad.md": "---\nclass: 7\n---\nText\n"})
    assert "cannot be read; tell them" in (briefing := local.session("s").briefing) and "bad.md" in briefing
