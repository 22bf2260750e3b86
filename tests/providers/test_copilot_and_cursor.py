"""The files that are particular to Copilot and Cursor."""

import json

import pytest

from majordomus.providers.registry import PROVIDERS


def servers(repo, file):
    return list(json.loads(repo.read(file))["mcpServers"]) if (repo / file).exists() else None


def test_copilots_cli_gets_servers_and_commands_where_it_reads_them(bare):
    bare.run("init", "--provider", "copilot")
    assert (servers(bare, ".github/mcp.json"), servers(bare, ".mcp.json")) == (["majordomus"], None)
    assert (bare / ".claude/commands/session-start.md").exists()

    bare.write({".mcp.json": '{"mcpServers": {"mine": {"command": "x"}}}'})
    assert ".mcp.json hides .github/mcp.json" in bare.run("doctor").out
    bare.commit()
    for providers in ("copilot", "copilot, claude-code"):
        bare.policy(f"providers: {{{providers}}}")
        bare.run("generate")
        assert (servers(bare, ".github/mcp.json"), servers(bare, ".mcp.json")) == (None, ["mine", "majordomus"])
        assert (bare / ".vscode/mcp.json").exists() and (bare / ".github/prompts/session-start.prompt.md").exists()


def test_the_version_stays_for_hooks_that_the_user_has_added(bare):
    bare.run("init", "--provider", "cursor")
    settings = json.loads(bare.read(".cursor/hooks.json"))
    settings["hooks"]["afterFileEdit"] = mine = [{"command": "./format"}]
    bare.write({".cursor/hooks.json": json.dumps(settings)})
    bare.run("remove")
    assert json.loads(bare.read(".cursor/hooks.json")) == {"version": 1, "hooks": {"afterFileEdit": mine}}


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("copilot", {"moved/hooks/majordomus.json", "moved/mcp-config.json"}),
        ("cursor", {".cursor/hooks.json", ".cursor/mcp.json"}),
    ],
)
def test_the_user_level_wiring_is_in_the_agents_own_folder(home, monkeypatch, name, files):
    monkeypatch.setenv("COPILOT_HOME", f"{home}/moved")
    wiring = PROVIDERS[name].user_wiring(lambda event: f"run-{event}")
    assert {setting.file for setting in wiring.settings} == {f"{home}/{file}" for file in files}
    assert all(f"run-{event}" in str(wiring.settings) for event in PROVIDERS[name].hooks.commands)
