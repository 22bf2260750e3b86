"""What every provider must do. A new one passes this by being in the registry."""

import json
import os
import subprocess
import sys
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus import processes
from majordomus.generate.places import BLOCK_FILES
from majordomus.layer.front_matter import Page
from majordomus.providers import AGENTS
from majordomus.providers.codex import agent as codex_agent
from majordomus.providers.events import Origin
from majordomus.providers.formats.markdown import markdown
from majordomus.providers.formats.patches import patch_changes
from majordomus.providers.registry import PROVIDERS
from tests.support import MAJORDOMUS, needs

SERVERS = [
    {"command": "db", "args": ["--fast"], "env": {"MODE": "dev", "TOKEN": "${TOKEN}"}},
    {"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer ${TOKEN}", "X-Team": "${TEAM}"}},
]


@pytest.mark.parametrize("name", PROVIDERS)
def test_it_generates_alone_and_leaves_no_trace(bare, name):
    bare.write({".ai/repo/rules/a.md": "RULE-TEXT", ".ai/repo/skills/s/SKILL.md": "---\ndescription: d\n---\n"})
    bare.run("init", "--provider", name)
    files = bare.snapshot(".ai")
    assert any(b"RULE-TEXT" in content for content in files.values())
    assert {f"{PROVIDERS[name].skills[0]}/s/SKILL.md", PROVIDERS[name].servers.file} <= files.keys()
    assert not any(os.fsencode(bare.root) in content for content in files.values())
    bare.run("doctor", "--repository-only")
    bare.run("remove")
    assert sorted(path.name for path in bare.root.iterdir()) == [".ai", ".git"]


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=list(PROVIDERS))
def test_it_reads_back_what_it_writes(provider):
    for server in SERVERS:
        assert provider.servers.read(provider.servers.write(server)) == server
    if provider.rules:
        text = markdown(provider.rules.write_header("Use when: x", ["db/*.sql"], False), "marker", "Body")
        paths, on_request = provider.rules.read_header(Page(text, "f").header().as_type(dict[str, Any]))
        assert (paths in ("db/*.sql", ["db/*.sql"]), on_request) == (True, False)
    body = 'Say """hi""" \\ to $ARGUMENTS\né'
    if provider.commands:
        assert body in provider.commands.read(provider.commands.write({"description": "d"}, body, "m"))


def test_the_providers_with_hooks_are_the_agents():
    with_hooks = {name: provider.program for name, provider in PROVIDERS.items() if provider.hooks}
    assert with_hooks == {name: agent.program for name, agent in AGENTS.items()}


@pytest.mark.parametrize("agent", AGENTS.values(), ids=list(AGENTS))
def test_it_has_no_process_where_ps_fails(agent, monkeypatch):
    monkeypatch.setattr(processes, "_HAS_PROC", False)
    monkeypatch.setenv("PATH", "")
    assert agent.process(Origin(os.getpid(), ".", {"CLAUDE_PID": str(os.getpid())}))[0] is None


def test_codex_has_no_process_where_ps_fails_only_for_its_arguments(monkeypatch):
    def failing(pid):
        raise OSError("ps failed")

    monkeypatch.setattr(codex_agent, "arguments", failing)
    assert AGENTS["codex"].process(Origin(os.getpid(), ".", {})) == (None, False)


def test_the_agents_load_no_file_format():
    script = "import sys, majordomus.providers; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "majordomus.providers.agent" in loaded
    assert not loaded & {"majordomus.providers.parts", "majordomus.jsonc", "tomllib", "dataclasses"}


def test_the_files_whose_block_the_record_does_not_list_stay_those_of_format_1():
    """A file that joins them changes the record of whoever names it as a `bootstrap` today."""
    assert BLOCK_FILES == (".envrc", ".codex/config.toml", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md")


WITH_SHIMS = {name: agent for name, agent in AGENTS.items() if PROVIDERS[name].hooks.commands}


def wire(repo, agent):
    repo.policy(f"providers: {{{agent.id}}}")
    repo.run("generate")


def run_hook(repo, agent, event, shell, folder, path):
    variables = {
        "PATH": path,
        "HOME": os.environ["HOME"],
        "CLAUDE_PROJECT_DIR": folder,
        "GEMINI_PROJECT_DIR": repo.root,
        "COPILOT_PROJECT_DIR": repo.root,
    }
    payload = json.dumps({"session_id": "s", "cwd": str(folder), "tool_input": {"command": ""}})
    command = [needs(shell), "-c", PROVIDERS[agent.id].hooks.commands[event]]
    done = subprocess.run(command, cwd=folder, env=variables, input=payload, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("shell", ["dash", "bash", "zsh"])
@pytest.mark.parametrize("agent", WITH_SHIMS.values(), ids=list(WITH_SHIMS))
def test_its_hooks_work_from_a_subfolder_of_a_moved_crlf_checkout(repo, agent, shell):
    wire(repo, agent)
    repo.root = repo.root.rename(repo.root.with_name('moved "again"'))
    hooks = PROVIDERS[agent.id].hooks
    for event in hooks.commands:
        repo.write({hooks.shim(event): repo.read(hooks.shim(event)).replace("\r", "").replace("\n", "\r\n")})
    path = f"{os.path.dirname(MAJORDOMUS)}:{os.defpath}"
    replies = [run_hook(repo, agent, event, shell, repo / "src", path) for event in ("start", "prompt", "end")]
    assert "".join(replies).count("Majordomus briefing") == 1
    assert repo.peers()["s"]["left"] == "ended"


@pytest.mark.parametrize("agent", WITH_SHIMS.values(), ids=list(WITH_SHIMS))
def test_its_hooks_are_silent_without_majordomus_or_without_a_shim(repo, agent):
    wire(repo, agent)
    assert run_hook(repo, agent, "edit", "dash", repo.root, os.defpath) == ""
    (repo / PROVIDERS[agent.id].hooks.shim("edit")).unlink()
    assert run_hook(repo, agent, "edit", "dash", repo.root, os.environ["PATH"]) == ""


def test_codexs_hook_definitions_never_change():
    """Codex trusts them by hash: a change would turn every user's hooks off."""
    setting = PROVIDERS["codex"].hooks.settings[2]
    assert (setting.keys[-1], setting.value) == (
        "PreToolUse",
        {
            "matcher": "Edit|Write",
            "hooks": [
                {
                    "type": "command",
                    "command": 'sh -c \'cd -P . || exit 0; until [ -e .git ] || [ "$PWD" = / ]; do cd .. || exit 0; '
                    "done; [ ! -r .codex/hooks/majordomus-session-edit ] || . ./.codex/hooks/majordomus-session-edit'",
                    "timeout": 10,
                }
            ],
        },
    )


def test_codex_gets_other_references_through_a_shell_that_keeps_text_as_text():
    server = {
        "command": "sh",
        "args": ["-c", 'printf "%s|" "$0" "$KEY"', "it's $(id) ${A}${B:-`x`}"],
        "env": {"KEY": "${A}!"},
    }
    entry = PROVIDERS["codex"].servers.write(server)
    assert entry["env_vars"] == ["A", "B"]
    output = subprocess.check_output(
        [entry["command"], *entry["args"]], env={"A": "a b", "PATH": os.defpath}, text=True
    )
    assert output == "it's $(id) a b`x`|a b!|"


@given(
    st.lists(
        st.tuples(st.sampled_from(["Add File", "Update File", "Delete File", "Move to"]), st.text("a/: é*", min_size=1))
    ),
    st.sampled_from(["\n", "\r\n"]),
)
def test_every_file_of_a_patch_is_found(files, newline):
    lines = [line for verb, path in files for line in (f"*** {verb}: {path}", "+*** Add File: not-a-file")]
    found = patch_changes(newline.join(["*** Begin Patch", *lines, "*** End Patch"]))
    assert set(found) == {path.strip() for _, path in files} - {""}
