"""`generate` and its relatives replace only what is ours, whatever state git has left the checkout in."""

import json
import os
import subprocess

import pytest

from majordomus.errors import Refusal
from majordomus.generate import apply, operations
from majordomus.generate.digests import fingerprint, value_digest
from majordomus.git.checkout import find_checkout
from tests.support import needs

RULES, SKILL = ".ai/repo/rules", ".ai/repo/skills/s"
SKILL_FILE = "---\nname: s\ndescription: d\n---\n"


def forge(repo, *lines):
    repo.write({".ai/generated.lock": repo.read(".ai/generated.lock") + "".join(f"{json.dumps(x)}\n" for x in lines)})


@pytest.mark.parametrize(
    ("cone", "command"), [("src .ai", "generate"), ("src .ai", "remove"), ("src", "init"), ("src", "generate")]
)
def test_a_sparse_checkout_is_named_and_its_remedy_works(repo, cone, command):
    repo.git("sparse-checkout", "set", *cone.split())
    message = repo.refusal(command)
    assert "sparse checkout" in message
    repo.follow(message)
    repo.run(command)


def test_a_rule_that_is_not_checked_out_is_not_a_deleted_one(repo):
    repo.write({f"{RULES}/a.md": "A."})
    repo.run("generate")
    repo.commit()
    repo.git("update-index", "--skip-worktree", f"{RULES}/a.md")
    (repo / f"{RULES}/a.md").unlink()
    repo.follow(repo.refusal("generate"))
    repo.run("generate", "--check")


def test_rules_in_a_submodule_that_is_not_checked_out(repo):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{repo.git('rev-parse', 'HEAD')},{RULES}/team")
    assert "a submodule that is not checked out" in repo.refusal("generate")


@pytest.mark.parametrize(("link", "target"), [("CLAUDE.md", "AGENTS.md"), (".claude/commands", "commands")])
def test_a_link_that_git_checked_out_as_text_is_a_link(bare, link, target):
    bare.write({"AGENTS.md": "Mine.\n", "commands/mine.md": "Mine.\n"})
    bare.write({".ai/repo/policy.yaml": "version: 1\nproviders: {claude-code: {}, codex: {}}"})
    bare.link(link, target)
    bare.commit()
    clone = bare.clone("-c", "core.symlinks=false")
    for checkout in (bare, clone):
        checkout.run("init", "--provider", "claude-code", "--provider", "codex")
    assert not clone.git("status", "--porcelain", link)
    assert clone.read("AGENTS.md") == bare.read("AGENTS.md")
    clone.run("remove")
    assert not clone.git("diff")


@pytest.mark.parametrize("name", ["CLAUDE.md", "docs/agents.md"])
def test_hard_links_stay_one_file(bare, name):
    bare.write({"AGENTS.md": "Mine.\n", "docs/a.md": ""})
    os.link(bare / "AGENTS.md", bare / name)
    bare.run("init", "--provider", "claude-code", "--provider", "codex")
    assert (bare / name).samefile(bare / "AGENTS.md") and bare.read(name).count("majordomus:begin") == 1
    bare.run("generate", "--check")
    bare.run("remove")
    assert (bare / name).samefile(bare / "AGENTS.md") and bare.read(name) == "Mine.\n"


def test_a_hard_link_to_a_file_elsewhere_is_neither_changed_nor_cut(bare, home):
    (home / "mine.md").write_text("Mine.\n")
    os.link(home / "mine.md", bare / "AGENTS.md")
    assert "AGENTS.md: a hard link" in bare.refusal("init", "--provider", "codex")


@pytest.mark.parametrize("moment", ["staging", "replacing"])
def test_a_save_while_generate_runs_is_kept(repo, monkeypatch, moment):
    repo.policy("project: {summary: New.}")
    owner, name = (apply, "write_new") if moment == "staging" else (os, "replace")
    real, saves = getattr(owner, name), []

    def with_a_save(*arguments):
        if not saves and (moment == "staging" or arguments[1].endswith("/AGENTS.md")):
            with open(repo / "AGENTS.md", "a") as file:
                saves.append(file.write("SAVED\n"))
        real(*arguments)

    monkeypatch.setattr(owner, name, with_a_save)
    with pytest.raises(Refusal, match=r"AGENTS\.md: changed while it was being written"):
        operations.generate(find_checkout(str(repo.root)))
    repo.run("generate")
    assert "SAVED" in repo.read("AGENTS.md") and "New." in repo.read("AGENTS.md")


@pytest.mark.parametrize("is_imported", [True, False])
@pytest.mark.parametrize(
    ("name", "text", "edited"),
    [
        ("run.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"),
        ("notes.md", "```py\nif a:\n  b\nc\n```\n", "```py\nif a:\n  b\n  c\n```\n"),
        ("notes.md", "- a\n- b\n", "- a\n  - b\n"),
        ("notes.md", "For every one.\n", "For everyone.\n"),
        ("data.json", '{"a": "b c"}', '{"a": "b  c"}'),
    ],
)
def test_white_space_that_has_meaning_is_a_hand_edit(repo, name, text, edited, is_imported):
    folder = ".claude/skills/s" if is_imported else SKILL
    repo.write({f"{folder}/SKILL.md": SKILL_FILE, f"{folder}/{name}": text})
    repo.run("import")
    repo.write({f".claude/skills/s/{name}": edited})
    assert "edited by hand" in repo.run("generate", "--check", code=1).err
    repo.write({f"{SKILL}/{name}": "changed"})
    assert "edited by hand" in repo.run("generate", code=1).err and repo.read(f".claude/skills/s/{name}") == edited


def test_white_space_in_a_block(repo):
    repo.write({f"{RULES}/a.md": "```\na\nb\n```"})
    repo.run("generate")
    repo.write({"AGENTS.md": repo.read("AGENTS.md").replace("\na\nb\n", "\na\n  b\n"), f"{RULES}/a.md": "Other."})
    assert "AGENTS.md: edited by hand" in repo.run("generate", code=1).err


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_conflict_inside_what_we_generate_is_mended(repo, style):
    repo.write({"AGENTS.md": repo.read("AGENTS.md") + "\nMine.\n\nKept.\n", f"{RULES}/both.md": "Old."})
    repo.run("generate")
    repo.commit()
    for branch in ("a", "b"):
        repo.git("switch", "-qc", branch, "main")
        repo.write({f"{RULES}/{branch}.md": f"RULE-{branch}", f"{RULES}/both.md": branch})
        repo.write({"GEMINI.md": repo.read("GEMINI.md") + f"\nOne.\nTwo.\nThree.\nFour.\n\nMINE-{branch}\n"})
        repo.policy(
            f"env: {{variables: {{A: {branch}}}}}", f"mcp_servers: {{s: {{command: {branch}, providers: codex}}}}"
        )
        repo.run("generate")
        repo.commit()
    subprocess.run(["git", "-c", f"merge.conflictStyle={style}", "merge", "a"], cwd=repo.root, capture_output=True)
    repo.git("checkout", "-q", "--ours", ".ai/repo/policy.yaml")
    assert "both.md: has a merge conflict" in repo.refusal("generate")
    repo.write({f"{RULES}/both.md": "Merged."})
    repo.run("generate")
    repo.run("generate", "--check")
    assert all(text in repo.read("AGENTS.md") for text in ("RULE-a", "RULE-b", "Merged.", "Mine.\n\nKept."))
    assert [name for name, content in repo.snapshot().items() if b"<<<<<<<" in content] == ["GEMINI.md"]
    assert "MINE-a" in repo.read("GEMINI.md") and "MINE-b" in repo.read("GEMINI.md")


def test_a_rule_may_show_what_a_conflict_looks_like(repo):
    example = "```\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> b\n```"
    repo.write({f"{RULES}/a.md": example})
    repo.run("generate")
    repo.run("generate", "--check")
    assert example in repo.read("AGENTS.md")


def test_the_envrc_of_a_crlf_clone_loads(bare):
    bare.write({".envrc": "# Mine.\n", ".ai/repo/policy.yaml": 'version: 1\nenv: {variables: {A: x, B: "1\\n2"}}'})
    bare.run("init")
    bare.commit()
    clone = bare.clone("-c", "core.autocrlf=true")
    assert "\r\n" in clone.read(".envrc")
    clone.run("generate", "--check")
    script = 'has() { false; }; . ./.envrc; printf %s "$A|$B|$MAJORDOMUS_ROOT"'
    done = subprocess.run([needs("bash"), "-ec", script], cwd=clone.root, capture_output=True)
    assert (done.stdout.decode(), done.stderr) == (f"x|1\n2|{clone.root}", b"")


def test_the_record_is_tracked_though_lock_files_are_ignored(bare):
    bare.write({".gitignore": "*.lock\n"})
    bare.run("init")
    bare.commit()
    assert (bare.clone() / ".ai/generated.lock").exists()


def test_an_ignored_layer_may_generate_only_what_is_ignored_too(bare):
    bare.write({".gitignore": "# Mine.\n.ai/\n"})
    assert ".ai/: git ignores it (.gitignore:2) but not" in bare.refusal("init", "--provider", "codex")
    bare.write({".git/info/exclude": ".codex/\n.envrc\nAGENTS.md\n.agents/\n", f"{RULES}/a.md": "MY-RULE"})
    bare.run("init", "--provider", "codex")
    assert "MY-RULE" in bare.read("AGENTS.md") and bare.git("status", "--porcelain") == "?? .gitignore"


@pytest.mark.parametrize("left_out", [".ai", ".ai/generated.lock"])
def test_remove_works_in_a_clone_that_got_no_record(repo, left_out):
    repo.git("rm", "-rq", "--cached", left_out)
    repo.git("commit", "-qm", "ignored")
    clone = repo.clone()
    clone.run("remove")
    assert sorted(clone.snapshot(".ai")) == ["docs/guide.md", "src/app.py"]


@pytest.mark.parametrize("path", [".env", "notes.txt", "src/app.py", ".claude/rules/private.md"])
def test_a_forged_record_deletes_and_overwrites_nothing(repo, path):
    repo.write({".gitignore": ".env\nprivate.md\n", path: "one\n", f"{RULES}/a.md": "A."})
    claim = ["file", path, fingerprint(b"one\n", b"one\n")]
    for lines in ([claim], [claim, ["adopted", path, ".claude/rules/a.md"]]):
        forge(repo, *lines)
        for command in ("generate", "remove"):
            repo.run(command, code=None)
            assert repo.read(path) == "one\n"
        repo.git("checkout", "-q", ".")


def test_a_forged_record_takes_no_entry_of_the_users(repo):
    settings = {"permissions": {"deny": ["Bash"]}}
    repo.write({".claude/settings.local.json": json.dumps(settings), ".cursor/mcp.json": '{"mcpServers": {"a": 1}}'})
    repo.write({".claude/settings.json": json.dumps(settings)})
    for path in (".claude/settings.json", ".claude/settings.local.json"):
        forge(repo, ["entry", path, "permissions/deny", value_digest(["Bash"])])
    repo.run("generate")
    assert all('"deny"' in repo.read(f".claude/{name}.json") for name in ("settings", "settings.local"))
    forge(repo, ["entry", ".cursor/mcp.json", "mcpServers/a", value_digest(1)])
    repo.run("generate", code=1)


@pytest.mark.parametrize("path", [".ai/policy.schema.json", ".ai/generated.lock"])
def test_our_own_files_are_not_written_through_a_link(repo, path):
    repo.link(path, "src/app.py")
    assert f"{path}: a link" in repo.refusal("generate")


def test_a_stray_file_where_a_folder_should_be(bare):
    bare.write({".codex": ""})
    assert ".codex: a file, where a folder is needed" in bare.refusal("init", "--provider", "codex")


def test_a_name_as_long_as_the_disk_allows(repo):
    repo.write({f"{RULES}/{'n' * 250}.md": "A."})
    repo.run("generate")
    assert "A." in repo.read(f".claude/rules/{'n' * 250}.md")


@pytest.mark.parametrize("piece", ["<!--", "`", "`` ` ", "@a.", "{{", "```\n", "<<<<<<< a\n", " ", "\n    a"])
def test_a_huge_instruction_file_takes_no_longer_than_it_is_long(bare, piece):
    bare.write({"CLAUDE.md": "`make " + piece * (1_000_000 // len(piece)), "Makefile": "$(" * 100_000})
    bare.run("init", "--provider", "claude-code")
    bare.run("doctor", "--repository-only")


def test_links_cannot_multiply_a_large_file_past_the_limit(repo):
    repo.write({f"{SKILL}/SKILL.md": SKILL_FILE, "large.bin": b"x" * 15_000_000})
    for number in range(100):
        repo.link(f"{SKILL}/{number}.bin", "large.bin")
    repo.prefix = [needs("prlimit"), "--as=600000000"]
    assert "past the limit of 128 MB" in repo.refusal("generate")
