"""A guest in the user's files: nothing is lost, nothing changes twice, and `remove` gives the bytes back."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from majordomus.errors import Refusal
from majordomus.generate import operations, removing
from majordomus.generate.artifacts import Block
from majordomus.generate.initialise import initialise
from majordomus.generate.merge.blocks import plan_block
from majordomus.generate.ownership import load_ownership
from majordomus.git.checkout import find_checkout
from majordomus.layer.reader import Reader
from majordomus.providers.registry import PROVIDERS
from tests.support import Repo

USER_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "mine"}]}


def as_saved(texts):
    return st.builds(
        lambda text, bom, newline, end: bom + (text + end).replace("\n", newline),
        texts,
        st.sampled_from(["", "", "\ufeff"]),
        st.sampled_from(["\n", "\r\n"]),
        st.sampled_from(["", "\n", "\n\n"]),
    )


def as_json(**keys):
    objects = st.fixed_dictionaries({}, optional={key: st.sampled_from(values) for key, values in keys.items()})
    return st.builds(lambda value, indent: json.dumps(value, indent=indent), objects, st.sampled_from([None, 2, "\t"]))


def lines_of(*lines):
    return as_saved(st.lists(st.sampled_from(lines), max_size=4).map("\n".join))


prose = lines_of("# Café", "", "---", "title: x", "```", "<!-- mine -->", "  ", "@AGENTS.md")
hooks = [{}, {"PreToolUse": []}, {"PreToolUse": [USER_HOOK], "Stop": [USER_HOOK]}]
servers = [{}, {"mine": {"command": "x", "env": {"A": "${VAR}"}}}]
user_files = st.fixed_dictionaries(
    {},
    optional={
        **dict.fromkeys(("AGENTS.md", "CLAUDE.md", "GEMINI.md"), prose),
        ".envrc": lines_of("export A=1", "", "# mine"),
        ".claude/settings.json": as_saved(
            as_json(
                hooks=hooks, permissions=[{}, {"allow": []}, {"allow": ["Bash(ls)", "mcp__majordomus"], "deny": ["x"]}]
            )
            | st.just("")
        ),
        ".mcp.json": as_saved(as_json(mcpServers=servers)),
        ".codex/hooks.json": as_saved(as_json(hooks=hooks)),
        ".codex/config.toml": as_saved(
            st.sampled_from(["", "# c", 'model = "x" # c\n\n# d\n[mcp_servers.a]\ncommand = "a"'])
        ),
        ".gemini/settings.json": as_saved(
            as_json(hooks=[{}], mcpServers=servers)
            | st.sampled_from(["{ /* c */ }", '// a\n{\n  "hooks": {\n    // b\n  },\n  "x": 1 // c\n}', "// a\n{}"])
        ),
        ".vscode/mcp.json": as_saved(st.sampled_from(['{\n "servers": {\n  "a": {},\n },\n}', "{ }"])),
    },
)


@settings(max_examples=settings.default.max_examples // 2)
@given(user_files)
def test_init_generate_and_remove_round_trip(files):
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder, "repo"))
        repo.write(files)
        before, checkout = repo.snapshot(), find_checkout(str(repo.root))
        initialise(checkout, list(PROVIDERS))
        after = repo.snapshot()
        for name, content in before.items():
            remaining = iter(after[name])
            assert all(byte in remaining for byte in content.strip(b"\xef\xbb\xbf \r\n")), name
        assert not operations.generate(checkout).changes and not initialise(checkout, []).changes
        assert repo.snapshot() == after
        removing.remove(checkout)
        assert repo.snapshot(".ai") == before


@given(
    lines_of("# majordomus:begin", "# majordomus:end", "<!-- majordomus:begin v1 x -->", "a", "", "\r"),
    st.sampled_from([".envrc", "A.md"]),
)
def test_any_file_gets_one_block_or_a_refusal(bare, text, name):
    ours = load_ownership(Reader(str(bare.root)))
    try:
        added = plan_block(name, text.encode(), Block(name, "ours"), ours, name)
    except Refusal as refusal:
        assert "majordomus:" in text and str(refusal).startswith(f"{name}:")
        return
    ours.take_over(set(added.lines))
    again = plan_block(name, added.after, Block(name, "ours"), ours, name)
    assert (again.after, again.conflict) == (added.after, None)


def test_hooks_and_permissions_keep_their_order_and_later_additions(bare):
    path = ".claude/settings.json"
    bare.write({path: json.dumps({"hooks": {"PreToolUse": [USER_HOOK]}, "permissions": {"deny": ["Bash"]}})})
    bare.run("init", "--provider", "claude-code")
    settings = json.loads(bare.read(path))
    assert settings["permissions"] == {"deny": ["Bash"], "allow": ["mcp__majordomus"]}
    later = {"type": "command", "command": "later"}
    settings["hooks"]["PreToolUse"].append({"hooks": [later]})
    settings["hooks"]["SessionStart"][0]["hooks"].append(later)
    bare.write({path: json.dumps(settings, indent=4, sort_keys=True)})
    bare.run("generate", "--check")
    bare.run("remove")
    assert json.loads(bare.read(path)) == {
        "hooks": {"PreToolUse": [USER_HOOK, {"hooks": [later]}], "SessionStart": [{"hooks": [later]}]},
        "permissions": {"deny": ["Bash"]},
    }


@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_a_symlink_between_instruction_files_stays_with_one_block(bare, link, target):
    bare.write({target: "Mine.\n"})
    (bare / link).symlink_to(target)
    before = bare.snapshot()
    bare.run("init", "--provider", "claude-code", "--provider", "codex")
    assert (bare / link).is_symlink() and bare.read(target).count("majordomus:begin") == 1
    bare.run("generate", "--check")
    bare.run("remove")
    assert bare.snapshot(".ai") == before


@pytest.mark.parametrize("file", ["AGENTS.md", "packages/a/AGENTS.md"])
def test_claude_code_still_reads_a_hand_written_agents_md(bare, file):
    bare.write({file: "Mine.\n"})
    assert "points Claude Code at AGENTS.md" in bare.run("init", "--provider", "claude-code").out
    assert not (bare / "CLAUDE.md").exists() and "majordomus announce" in bare.read("AGENTS.md")


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("AGENTS.md", "Before you edit", "MY WORDS"),
        (".claude/hooks/majordomus-session-end", "|| :", "|| MY WORDS"),
        (".mcp.json", '"mcp"', '"MY WORDS"'),
    ],
)
def test_a_hand_edit_is_refused_with_its_diff_and_force_keeps_each_copy(repo, path, old, new):
    original = repo.snapshot()
    for _ in range(2):
        repo.write({path: repo.read(path).replace(old, new)})
        edited = repo.snapshot()
        for command in ("generate", "remove"):
            error = repo.run(command, code=1).err
            assert error.startswith(f"majordomus: {path}: edited by hand") and "MY WORDS" in error
        assert repo.snapshot() == edited
        repo.run("generate", "--force")
        assert repo.snapshot() == original
    assert [copy.read_bytes() for copy in repo.state.glob(f"copies/*/{path}")] == [edited[path]] * 2


def test_line_ends_and_a_formatter_are_no_hand_edit_and_modes_stay(repo):
    repo.write({"AGENTS.md": repo.read("AGENTS.md").replace("\n- ", "\n\n-   ").replace("\n", "\r\n")})
    (repo / "AGENTS.md").chmod(0o640)
    repo.run("generate", "--check")
    untouched = (repo / ".envrc").stat().st_mtime_ns
    repo.policy("project: {summary: New.}")
    repo.run("generate")
    assert "New.\r\n" in repo.read("AGENTS.md") and "\n" not in repo.read("AGENTS.md").replace("\r\n", "")
    assert ((repo / "AGENTS.md").stat().st_mode & 0o777, (repo / ".envrc").stat().st_mtime_ns) == (0o640, untouched)


def test_a_teammates_clone_behaves_the_same(repo, tmp_path):
    repo.git("clone", "-q", ".", tmp_path / "another name")
    clone = Repo(tmp_path / "another name")
    clone.run("generate", "--check")
    clone.run("remove")
    assert sorted(clone.snapshot(".ai")) == ["docs/guide.md", "src/app.py"]


def test_branches_that_each_add_a_rule_merge(repo):
    for branch in ("a", "b"):
        repo.git("switch", "-qc", branch, "main")
        repo.policy("providers: {claude-code: {}}")
        repo.write({f".ai/repo/rules/{branch}.md": branch})
        repo.run("generate")
        repo.commit()
    repo.git("merge", "-q", "a", "-m", "merge")
    repo.run("generate", "--check")


def test_an_ignored_file_is_never_printed_and_need_not_exist(repo):
    repo.write({".gitignore": ".envrc\n.mcp.json\n", ".envrc": "export KEY=SECRET\n" + repo.read(".envrc")})
    repo.git("rm", "-q", "--cached", ".envrc", ".mcp.json")
    repo.policy("env: {path: [bin]}")
    shown = repo.run("generate", "--diff").out
    assert ".envrc" in shown and "SECRET" not in shown
    repo.write({".envrc": repo.read(".envrc").replace('"$PWD"', "SECRET")})
    assert "SECRET" not in repo.refusal("generate")
    (repo / ".envrc").unlink()
    (repo / ".mcp.json").unlink()
    repo.run("generate", "--check")


def test_ignored_outputs_follow_a_teammates_change(repo, tmp_path):
    repo.git("rm", "-rq", "--cached", ".claude", ".mcp.json")
    repo.write({".gitignore": ".claude/\n.mcp.json\n", ".ai/repo/rules/a.md": "One.", ".ai/repo/rules/b.md": "Gone."})
    repo.policy("mcp_servers: {db: {command: one}}")
    repo.run("generate")
    repo.commit()
    repo.git("clone", "-q", ".", tmp_path / "teammate")
    teammate = Repo(tmp_path / "teammate")
    teammate.run("generate")

    repo.write({".ai/repo/rules/a.md": "Two."})
    (repo / ".ai/repo/rules/b.md").unlink()
    repo.policy("mcp_servers: {db: {command: two}}")
    repo.run("generate")
    repo.commit()
    teammate.git("pull", "-q")
    teammate.run("generate")
    assert teammate.snapshot() == repo.snapshot()
