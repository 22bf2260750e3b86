"""What the real agents cannot show in one repository, and Cursor, which does not run here."""

import pytest

from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.loads.imports import loaded_files, without_comments
from majordomus.loads.model import bytes_every_turn, load_of
from majordomus.providers.registry import PROVIDERS


def load(repo, provider, folder=".", changes=(), personal=False):
    return load_of(Files(Reader(str(repo.root)), dict(changes)), PROVIDERS[provider], folder, personal=personal)


def always(*arguments, **options):
    return [one.path for one in load(*arguments, **options) if one.when == "always"]


@pytest.mark.parametrize(
    ("provider", "present", "read"),
    [
        ("claude-code", [".claude/AGENTS.md", "pkg/AGENTS.md"], [".claude/AGENTS.md", "pkg/AGENTS.md"]),
        ("claude-code", [".claude/CLAUDE.md", "pkg/AGENTS.md"], [".claude/CLAUDE.md"]),
        ("codex", ["AGENTS.md", "AGENTS.override.md", "pkg/AGENTS.md"], ["AGENTS.override.md", "pkg/AGENTS.md"]),
        ("opencode", ["CLAUDE.md"], ["CLAUDE.md"]),
        ("opencode", ["CLAUDE.md", "pkg/AGENTS.md"], ["pkg/AGENTS.md"]),
        ("cursor", ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".cursorrules"], ["AGENTS.md", "CLAUDE.md", ".cursorrules"]),
    ],
)
def test_which_instruction_files_are_read(bare, provider, present, read):
    bare.write({path: path for path in present})
    assert always(bare, provider, "pkg") == read


def test_a_plan_changes_files_and_settings(bare):
    bare.write({"AGENTS.md": "a", "TEAM.md": "12345", ".mcp.json": '{"mcpServers": {"db": {}, "web": {}}}'})
    plan = {
        "AGENTS.md": None,
        ".codex/config.toml": b'project_doc_fallback_filenames = ["TEAM.md"]\nproject_doc_max_bytes = 3',
        ".claude/settings.json": b'{"disabledMcpjsonServers": ["db"]}',
        "pkg/.claude/rules/new.md": b"New",
    }
    assert [(one.path, one.text, one.cut) for one in load(bare, "codex", changes=plan)] == [("TEAM.md", "123", 2)]
    planned = load(bare, "claude-code", changes=plan)
    assert [(one.name, one.when, *one.paths) for one in planned] == [
        ("new", "by path", "pkg/**"),
        ("web", "on request"),
    ]


def test_a_persons_own_files_count_only_when_asked_for(bare):
    bare.write({"AGENTS.md": "Shared", "CLAUDE.local.md": "Mine"})
    assert always(bare, "claude-code") == ["AGENTS.md"]
    assert always(bare, "claude-code", personal=True) == ["CLAUDE.local.md"]


def test_copilot_takes_equal_files_once_unless_they_import(bare):
    bare.write({"AGENTS.md": "Same", "CLAUDE.md": "Same", ".github/copilot-instructions.md": "Same", "x.md": "X"})
    assert always(bare, "copilot") == ["AGENTS.md"]
    bare.write({"AGENTS.md": "@x.md", "CLAUDE.md": "@x.md", ".github/copilot-instructions.md": ""})
    assert always(bare, "copilot") == ["AGENTS.md", "x.md", "CLAUDE.md", "x.md"]


def test_when_cursors_rules_apply(bare):
    headers = {"always": "alwaysApply: true", "asked": "description: SQL", "manual": "globs:", "scoped": "globs: *.py"}
    bare.write({f"pkg/.cursor/rules/{name}.mdc": f"---\n{header}\n---\nText" for name, header in headers.items()})
    bare.commit()
    assert [(one.when, *one.paths) for one in load(bare, "cursor")] == [
        ("by path", "pkg/**"),
        ("on request", "pkg/**"),
        ("manual", "pkg/**"),
        ("by path", "pkg/**/*.py"),
    ]
    assert bytes_every_turn(load(bare, "cursor", "pkg")) == len("Text")


def test_imports_end_and_stay_in_the_repository(bare):
    (bare.root.parent / "outside.md").write_text("Outside")
    bare.write({f"{number}.md": f"@{number + 1}.md @CLAUDE.md" for number in range(1, 7)})
    bare.write({"CLAUDE.md": "@1.md @../outside.md @planned.md"})
    assert always(bare, "claude-code") == ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]
    assert "planned.md" in loaded_files(Reader(str(bare.root)), PROVIDERS["claude-code"], ["CLAUDE.md"])


def test_files_that_make_no_sense_load_nothing(bare):
    bare.write({".mcp.json": "[", "opencode.json": '{"mcp": 1, "instructions": [1, "", "\\u0000", "/etc/*"]}'})
    bare.write({".codex/config.toml": "mcp_servers = 1", ".cursor": "", "AGENTS.md/x": "", "GEMINI.md": b"\xff\0"})
    assert [one for name in PROVIDERS for one in load(bare, name)] == []


def test_only_block_comments_are_stripped():
    kept = "a <!-- inline -->\n```\n<!-- fenced -->\n```\n<!-- unclosed"
    assert without_comments(f"<!-- one\ntwo -->\n{kept}") == kept
