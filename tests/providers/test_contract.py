"""What every provider must do. A new one passes this by being in the registry."""

import json
import os
import subprocess
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus.layer.front_matter import Page
from majordomus.providers import AGENTS, PROVIDERS
from majordomus.providers.base import markdown
from majordomus.providers.codex import patch_changes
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
    assert {f"{PROVIDERS[name].skills_folder}/s/SKILL.md", PROVIDERS[name].mcp_file} <= files.keys()
    assert not any(os.fsencode(bare.root) in content for content in files.values())
    bare.run("doctor", "--repository-only")
    bare.run("remove")
    assert sorted(path.name for path in bare.root.iterdir()) == [".ai", ".git"]


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=list(PROVIDERS))
def test_it_reads_back_what_it_writes(provider):
    for server in SERVERS:
        assert provider.read_server(provider.server_entry(server)) == server
    if provider.rules_folder:
        text = markdown(provider.rule_header("Use when: x", ["db/*.sql"], False), "marker", "Body")
        paths, on_request = provider.read_rule_header(Page(text, "f").header().as_type(dict[str, Any]))
        assert (paths in ("db/*.sql", ["db/*.sql"]), on_request) == (True, False)
    body = 'Say """hi""" \\ to $ARGUMENTS\né'
    assert body in provider.read_command(provider.command_text({"description": "d"}, body, "m"))


def run_hook(repo, agent, event, shell, folder, path):
    variables = {
        "PATH": path,
        "HOME": os.environ["HOME"],
        "CLAUDE_PROJECT_DIR": folder,
        "GEMINI_PROJECT_DIR": repo.root,
    }
    payload = json.dumps({"session_id": "s", "cwd": str(folder), "tool_input": {"command": ""}})
    command = [needs(shell), "-c", agent.hook_command(event)]
    done = subprocess.run(command, cwd=folder, env=variables, input=payload, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("shell", ["dash", "bash", "zsh"])
@pytest.mark.parametrize("agent", AGENTS.values(), ids=list(AGENTS))
def test_its_hooks_work_from_a_subfolder_of_a_moved_crlf_checkout(repo, agent, shell):
    repo.root = repo.root.rename(repo.root.with_name('moved "again"'))
    for event, _, _ in agent.hooks:
        repo.write({agent.shim(event): repo.read(agent.shim(event)).replace("\r", "").replace("\n", "\r\n")})
    path = f"{os.path.dirname(MAJORDOMUS)}:{os.defpath}"
    replies = [run_hook(repo, agent, event, shell, repo / "src", path) for event in ("start", "prompt", "end")]
    assert "".join(replies).count("Majordomus briefing") == 1
    assert repo.peers()["s"]["left"] == "ended"


@pytest.mark.parametrize("agent", AGENTS.values(), ids=list(AGENTS))
def test_its_hooks_are_silent_without_majordomus_or_without_a_shim(repo, agent):
    assert run_hook(repo, agent, "edit", "dash", repo.root, os.defpath) == ""
    (repo / agent.shim("edit")).unlink()
    assert run_hook(repo, agent, "edit", "dash", repo.root, os.environ["PATH"]) == ""


def test_codexs_hook_definitions_never_change():
    """Codex trusts them by hash: a change would turn every user's hooks off."""
    assert AGENTS["codex"].hook_groups()[2][1:] == (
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
    entry = AGENTS["codex"].server_entry(server)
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
