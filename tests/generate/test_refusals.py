"""Bad input gets one clear line, and nothing is written."""

import os

import pytest

from tests.support import Repo

EVERYONE = [f"--provider={name}" for name in ("claude-code", "codex", "gemini")]


@pytest.mark.parametrize(
    ("path", "content", "message"),
    [
        (".claude/settings.json", '{\n"a": 1\n"b": 2}', ".claude/settings.json:3: not valid JSON"),
        (".claude/settings.json", "{\n// c\n}", ":2: a comment, which makes the agent ignore this whole file"),
        (".claude/settings.json", '{"hooks": []}', ":1: hooks should be an object"),
        (".gemini/settings.json", "{\n,}", ".gemini/settings.json:2: not valid JSON"),
        (".mcp.json", "[" * 1000, ".mcp.json:1: nested deeper"),
        (".mcp.json", " " * 2_000_000, "larger than the limit"),
        (".mcp.json", '{"mcpServers": {"majordomus": {"command": "x"}}}', "your own entry mcpServers/majordomus"),
        (".codex/config.toml", "a = 1\nb =", ".codex/config.toml:2: not valid TOML"),
        (".codex/config.toml", "mcp_servers = {}\n", "write each server as a [mcp_servers.NAME] table"),
        (".codex/config.toml", "a = " + "[" * 5000, "nested too deeply"),
        ("AGENTS.md", "x\n<!-- majordomus:begin v1 a -->\n", "AGENTS.md:2: the block has no majordomus:end"),
        ("AGENTS.md", "<!-- majordomus:begin v2 a -->\n<!-- majordomus:end -->", "from a newer release"),
        ("AGENTS.md", "é".encode("utf-16"), "AGENTS.md:1: not UTF-8"),
        (".ai/generated.lock", "# majordomus record, format 3\n", "written by a newer release"),
        (".ai/generated.lock", '["file", "../outside", "x"]\n', "leads outside the repository"),
        (".ai/generated.lock", '["file", ".git/config", "x"]\n', "leads outside the repository"),
        (".ai/manifest.yaml", "schema: ai-repository/v2\n", None),
        (".ai/repo/policy.yaml", "version: 1\nexport: ../out\n", "leads outside the repository"),
        (".ai/repo/policy.yaml", "version: 1\nprojekt:\n", "did you mean 'project'?"),
        (".ai/repo/skills/s/notes.md", "", "SKILL.md: missing"),
        (".claude/commands/session-start.md", "Mine.", "your own file, and .ai/repo/prompts/session-start.md would"),
        (".claude", "a file", "cannot be written"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_init(bare, path, content, message):
    bare.write({path: content})
    assert (message or "this release reads `schema: ai-repository/v1`") in bare.refusal("init", *EVERYONE)


@pytest.mark.parametrize("name", [".claude", "AGENTS.md", ".ai"])
def test_nothing_is_written_through_a_link_that_leads_outside(bare, home, name):
    (home / "target").mkdir()
    (bare / name).symlink_to(home / "target" / ("file" if "." in name[1:] else ""))
    assert "leads outside the repository" in bare.refusal("init", *EVERYONE)
    assert not os.listdir(home / "target")


def test_a_read_only_folder(bare):
    (bare / ".gemini").mkdir()
    with bare.read_only(bare / ".gemini"):
        assert "cannot be written (Permission denied); nothing was changed" in bare.refusal("init", *EVERYONE)
    assert sorted(os.listdir(bare.root)) == [".gemini", ".git"]


def test_no_repository_and_no_layer(bare, home):
    assert "not in a git repository; run `git init`" in Repo(home).refusal("init")
    assert "run `majordomus init`" in bare.refusal("generate")


def test_a_pipe_in_place_of_a_file_does_not_hang(bare):
    os.mkfifo(bare / "AGENTS.md")
    assert "not a regular file" in bare.refusal("init", *EVERYONE)
