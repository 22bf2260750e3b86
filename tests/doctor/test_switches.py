"""`doctor` reads the settings with which an agent turns our hooks or our server off."""

import json
from pathlib import Path

import pytest

from majordomus.providers.claude_code import settings as claude_code_settings
from majordomus.providers.codex import settings as codex_settings
from majordomus.providers.registry import PROVIDERS
from tests.agents.harness.json_files import merge_into

OFF, ON = {"disableAllHooks": True}, {"disableAllHooks": False}
CLAUDE_USER, CLAUDE_PROJECT, CLAUDE_LOCAL = (
    "~/.claude/settings.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
)
CODEX_USER, CODEX_PROJECT = "~/.codex/config.toml", ".codex/config.toml"
GEMINI_USER, GEMINI_PROJECT = "~/.gemini/settings.json", ".gemini/settings.json"

# (agent, its settings, the file that turns the hooks off). tests/agents/ holds the real agents to both tables.
HOOK_SWITCHES = [
    ("claude-code", {CLAUDE_PROJECT: OFF}, CLAUDE_PROJECT),
    ("claude-code", {CLAUDE_PROJECT: ON, CLAUDE_LOCAL: OFF}, CLAUDE_LOCAL),
    ("claude-code", {CLAUDE_USER: OFF, CLAUDE_PROJECT: ON}, CLAUDE_USER),
    ("claude-code", {CLAUDE_USER: OFF, CLAUDE_PROJECT: OFF, CLAUDE_LOCAL: ON}, None),
    ("claude-code", {CLAUDE_USER: {"allowManagedHooksOnly": True}}, None),
    ("codex", {CODEX_PROJECT: "[features]\nhooks = false\n"}, CODEX_PROJECT),
    ("codex", {CODEX_PROJECT: "[features]\ncodex_hooks = false\n"}, CODEX_PROJECT),
    ("codex", {CODEX_PROJECT: "[features]\ncodex_hooks = false\nhooks = true\n"}, None),
    ("gemini", {GEMINI_USER: {"hooksConfig": {"enabled": False}}}, GEMINI_USER),
    (
        "gemini",
        {GEMINI_USER: {"hooksConfig": {"enabled": False}}, GEMINI_PROJECT: {"hooksConfig": {"enabled": True}}},
        None,
    ),
    (
        "gemini",
        {GEMINI_USER: {"hooksConfig": {"disabled": [PROVIDERS["gemini"].hooks.commands["prompt"]]}}},
        GEMINI_USER,
    ),
]
SERVER_SWITCHES = [
    ("claude-code", {CLAUDE_LOCAL: {"disabledMcpjsonServers": ["majordomus"]}}, CLAUDE_LOCAL),
    ("claude-code", {CLAUDE_USER: {"disabledMcpjsonServers": ["another"]}}, None),
    ("claude-code", {CLAUDE_USER: {"deniedMcpServers": [{"serverName": "majordomus"}]}}, CLAUDE_USER),
    ("claude-code", {CLAUDE_USER: {"allowedMcpServers": []}}, CLAUDE_USER),
    ("codex", {CODEX_USER: '[mcp_servers.majordomus]\ncommand = "x"\nenabled = false\n'}, CODEX_USER),
    ("gemini", {GEMINI_USER: {"mcp": {"excluded": ["majordomus"]}}}, GEMINI_USER),
    ("gemini", {GEMINI_PROJECT: {"mcp": {"allowed": ["another"]}}}, GEMINI_PROJECT),
    ("gemini", {GEMINI_USER: {"mcp": {"allowed": []}}}, None),
    (
        "gemini",
        {"~/.gemini/mcp-server-enablement.json": {"majordomus": {"enabled": False}}},
        "~/.gemini/mcp-server-enablement.json",
    ),
]


def configure(repo, settings):
    for name, values in settings.items():
        path = repo.root / name if name[0] != "~" else Path(name).expanduser()
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(values, dict):
            merge_into(path, values)
        else:
            with path.open("a") as file:
                file.write(f"\n{values}")


def findings(repo, check, status, **options):
    found = repo.json("doctor", **options)["findings"]
    return [one["message"] for one in found if (one["check"], one["status"]) == (check, status)]


def assert_hooks(repo, agent, culprit, **options):
    found = [one for one in repo.json("doctor", **options)["findings"] if one["check"] == "hooks"]
    ((status, message),) = [
        (one["status"], one["message"]) for one in found if PROVIDERS[agent].title in one["message"]
    ]
    assert (status, "hooks run" in message) == (("warning", False) if culprit else ("passed", True))
    assert (culprit or "") in message


@pytest.mark.parametrize(("agent", "settings", "culprit"), HOOK_SWITCHES)
def test_hooks_that_are_off_are_not_said_to_run(repo, agent, settings, culprit):
    configure(repo, settings)
    assert_hooks(repo, agent, culprit)


@pytest.mark.parametrize(("agent", "settings", "culprit"), SERVER_SWITCHES)
def test_a_server_that_is_off_is_a_warning(repo, agent, settings, culprit):
    configure(repo, settings)
    warnings = findings(repo, "mcp", "warning")
    assert [culprit in one and PROVIDERS[agent].title in one for one in warnings] == ([True] if culprit else [])


def test_claude_code_keeps_a_switch_for_each_project(repo):
    configure(repo, {"~/.claude.json": {"projects": {str(repo.root): {"disabledMcpServers": ["majordomus"]}}}})
    assert "~/.claude.json" in findings(repo, "mcp", "warning")[0]


@pytest.mark.parametrize(
    ("agent", "variable", "value", "settings"),
    [
        ("claude-code", "CLAUDE_CONFIG_DIR", "", {"~/moved/settings.json": OFF}),
        ("codex", "CODEX_HOME", "", {"~/moved/config.toml": "features.hooks = false"}),
        ("gemini", "GEMINI_CLI_HOME", "", {"~/moved/.gemini/settings.json": {"hooksConfig": {"enabled": False}}}),
        (
            "gemini",
            "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
            "/s.json",
            {"~/moved/s.json": {"hooksConfig": {"enabled": False}}},
        ),
    ],
)
def test_settings_that_a_variable_has_moved(repo, home, agent, variable, value, settings):
    configure(repo, settings)
    assert_hooks(repo, agent, *settings, env={variable: f"{home}/moved{value}"})


def test_a_worktree_has_the_main_checkouts_switches(repo):
    linked = repo.worktree("linked")
    key = json.dumps(f"{repo.root}/.codex/hooks.json:pre_tool_use:0:0")
    configure(repo, {CLAUDE_LOCAL: OFF, CODEX_USER: f"[hooks.state.{key}]\nenabled = false\n"})
    assert_hooks(linked, "claude-code", "settings.local.json")
    assert_hooks(linked, "codex", CODEX_USER)


def test_a_codex_hook_of_the_users_own_may_be_off(repo):
    hooks = json.loads(repo.read(".codex/hooks.json"))
    hooks["hooks"]["PreToolUse"].insert(0, {"hooks": [{"type": "command", "command": "true"}]})
    repo.write({".codex/hooks.json": json.dumps(hooks)})
    for position, culprit in enumerate([None, CODEX_USER]):
        key = json.dumps(f"{repo.root}/.codex/hooks.json:pre_tool_use:{position}:0")
        configure(repo, {CODEX_USER: f"[hooks.state.{key}]\nenabled = false\n"})
        assert_hooks(repo, "codex", culprit)


def test_a_folder_that_was_refused_trust(repo):
    untrusted = f'[projects.{json.dumps(str(repo.root))}]\ntrust_level = "untrusted"\n'
    configure(repo, {CODEX_USER: untrusted, "~/.gemini/trustedFolders.json": {str(repo.root): "DO_NOT_TRUST"}})
    assert_hooks(repo, "codex", CODEX_USER)
    assert_hooks(repo, "gemini", "trustedFolders.json")
    assert not findings(repo, "trust", "warning"), "no dialog would appear, so that remedy would not work"


def test_codex_has_no_hooks_to_trust_until_the_main_checkout_has_them(bare):
    bare.commit()
    linked = bare.worktree("linked")
    linked.run("init", "--provider", "codex")
    assert_hooks(linked, "codex", "main checkout")


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude-code", "managed-settings.json", '{"disableAllHooks": true}'),
        ("claude-code", "managed-settings.d/10-hooks.json", '{"allowManagedHooksOnly": true}'),
        ("codex", "requirements.toml", "allow_managed_hooks_only = true"),
        ("codex", "requirements.toml", "features.hooks = false"),
        ("codex", "managed_config.toml", "features.hooks = false"),
    ],
)
def test_an_administrators_settings_win(repo, home, monkeypatch, agent, name, text):
    monkeypatch.setattr(claude_code_settings, "MANAGED_FOLDER", f"{home}/etc")
    monkeypatch.setattr(codex_settings, "SYSTEM_FOLDER", f"{home}/etc")
    configure(repo, {f"~/etc/{name}": text, CLAUDE_LOCAL: ON, CODEX_PROJECT: "[features]\nhooks = true\n"})
    obstacle = PROVIDERS[agent].switches(str(repo.root), str(repo.root)).hooks_obstacle()
    assert name in obstacle and "administrator" in obstacle


@pytest.mark.parametrize(
    ("agent", "name", "text"),
    [
        ("claude-code", CLAUDE_USER, '["SECRET"]'),
        ("claude-code", CLAUDE_LOCAL, '{"disableAllHooks": "SECRET"}'),
        ("codex", CODEX_USER, "[SECRET]\n[SECRET]"),
        ("codex", CODEX_USER, 'hooks = "SECRET"'),
        ("codex", CODEX_USER, "hooks.state = ['SECRET']"),
        ("gemini", GEMINI_USER, '{"SECRET'),
        ("gemini", "~/.gemini/trustedFolders.json", '["SECRET"]'),
    ],
)
def test_settings_of_an_unexpected_shape_are_a_warning_and_are_not_printed(repo, agent, name, text):
    configure(repo, {name: text})
    assert_hooks(repo, agent, name)
    assert "SECRET" not in repo.run("doctor").out


def test_codexs_limit_is_its_own_setting_and_changes_no_output(repo):
    repo.write({".ai/repo/rules/long.md": "word " * 1000})
    repo.run("generate")
    configure(repo, {CODEX_USER: "project_doc_max_bytes = 2000"})
    repo.run("generate", "--check")
    assert "cuts all past 2,000" in repo.run("doctor", code=None).out
    repo.write({CODEX_PROJECT: "project_doc_max_bytes = 65536\n" + repo.read(CODEX_PROJECT)})
    assert "its limit is 65,536" in repo.run("doctor").out
