"""The real agents obey their settings as `init` and `doctor` expect."""

import pytest

from tests.doctor.test_switches import HOOK_SWITCHES, SERVER_SWITCHES, configure


@pytest.mark.parametrize(("name", "settings", "culprit"), HOOK_SWITCHES)
def test_a_hook_switch(repo, launch, name, settings, culprit):
    agent = launch(name, repo)
    configure(repo, settings)
    agent.run("go", repo.root)
    assert ("Majordomus briefing for" in agent.requests[0].text) == (culprit is None)


@pytest.mark.parametrize(("name", "settings", "culprit"), SERVER_SWITCHES)
def test_a_server_switch(repo, launch, name, settings, culprit):
    agent = launch(name, repo)
    configure(repo, settings)
    agent.run("go", repo.root)
    tools = "mcp_majordomus_" if name == "gemini" else "mcp__majordomus"
    assert (tools in agent.requests[0].text) == (culprit is None)


def test_codex_still_reads_its_fallback_file(bare, launch, home):
    codex = launch("codex")
    config = home / ".codex/config.toml"
    config.write_text('project_doc_fallback_filenames = ["CLAUDE.md"]\n' + config.read_text())
    bare.write({"CLAUDE.md": "HAND-WRITTEN\n"})
    bare.run("init", "--provider=codex", "--provider=claude-code", "--provider=cursor")
    codex.run("go", bare.root)
    text = codex.requests[0].text
    assert (text.count("HAND-WRITTEN"), text.count("Other agents may be working here")) == (1, 1)


@pytest.mark.parametrize("file", ["AGENTS.md", "CONTEXT.md"])
def test_gemini_gets_its_personal_file_and_the_block_once(bare, launch, file):
    gemini = launch("gemini", bare)
    configure(bare, {"~/.gemini/settings.json": {"context": {"fileName": file}}})
    bare.write({file: "HAND-WRITTEN\n"})
    bare.run("init", "--provider=codex", "--provider=gemini")
    gemini.run("go", bare.root)
    text = gemini.requests[0].text
    assert (text.count("HAND-WRITTEN"), text.count("Other agents may be working here")) == (1, 1)
