"""What git ignores stays private, and a cloned layer reads nothing outside."""

import json
import os

import pytest

RULES, SKILL, PROMPT = ".ai/repo/rules", ".ai/repo/skills/s", ".ai/repo/prompts/session-start.md"
SKILL_FILE = "---\nname: s\ndescription: d\n---\n"
TOKEN = "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def mode(repo, path):
    return (repo / path).stat().st_mode & 0o777


def test_an_ignored_rule_is_refused_until_it_is_shared(repo):
    repo.write({".gitignore": "*.local.md\n", f"{RULES}/me.local.md": "MINE"})
    assert "MINE" not in repo.refusal("rules", "list")
    repo.follow(repo.refusal("generate"))
    repo.run("generate")


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_a_flag_hides_is_private(repo, flag):
    repo.git("update-index", flag, ".ai/repo/policy.yaml", "AGENTS.md")
    repo.run("generate")
    repo.policy("env: {variables: {KEY: SECRET}}")
    repo.write({"AGENTS.md": repo.read("AGENTS.md").replace("Before you edit", "HIDDEN")})
    repo.follow(repo.refusal("generate"))
    assert "HIDDEN" not in repo.refusal("generate") + repo.run("generate", "--diff", "--force").out


def test_what_git_ignores_in_a_skill_is_not_part_of_it(repo):
    repo.write({".gitignore": f"/{SKILL}/.env\nnode_modules/\n", f"{SKILL}/SKILL.md": SKILL_FILE})
    repo.write({f"{SKILL}/.env": "SECRET", f"{SKILL}/node_modules/a/index.js": "x"})
    repo.run("generate")
    assert os.listdir(repo / ".claude/skills/s") == ["SKILL.md"]


def test_a_copy_is_never_more_readable_than_its_source(repo):
    files = {f"{SKILL}/SKILL.md": SKILL_FILE, f"{SKILL}/key": "x", f"{SKILL}/closed/a": "x", f"{SKILL}/later": "x"}
    repo.write(files | {".claude/rules/mine.md": "Mine.", ".claude/commands/mine.md": "Mine."})
    for path in (f"{SKILL}/key", ".claude/rules/mine.md", ".claude/commands/mine.md"):
        (repo / path).chmod(0o600)
    (repo / f"{SKILL}/closed").chmod(0o700)
    repo.run("import")
    (repo / f"{SKILL}/later").chmod(0o600)
    repo.run("generate")
    copies = [f".agents/skills/s/{name}" for name in ("key", "closed/a", "later")]
    assert {mode(repo, path) for path in (*copies, f"{RULES}/mine.md", ".gemini/commands/mine.toml")} == {0o600}


def test_a_repository_that_git_refuses_for_its_owner(repo):
    repo.write({".gitignore": ".cursor/\n", ".cursor/mcp.json": '{"mcpServers": {"a": {"command": "SECRET"}}}'})
    foreign = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    for command in (["import"], ["generate", "--diff"], ["rules", "list"], ["remove"], ["init"]):
        message = repo.refusal(*command, env=foreign)
        assert "run `git config --global --add safe.directory" in message
    repo.follow(message)
    assert "SECRET" not in repo.run("import", env=foreign).out + repo.read(".ai/repo/policy.yaml")


@pytest.mark.parametrize(
    "command", ["make -f ../private.txt x", "make -C ../away x", "cd ../away && npm run x", "make x", "make -f .env x"]
)
def test_doctor_quotes_nothing_that_is_outside_or_ignored(repo, command):
    targets = "SECRET: a\n"
    repo.write({"../private.txt": targets, "../away/Makefile": targets, ".env": targets, ".gitignore": ".env"})
    repo.write({"../away/package.json": '{"scripts": {"SECRET": ""}}', "Makefile": "include ../private.txt .env\n"})
    repo.policy(f"commands: {{test: {command}}}")
    repo.run("generate")
    assert "SECRET" not in repo.run("doctor", "--repository-only").out


@pytest.mark.parametrize(
    "mention",
    [
        ".env",
        ".env,",
        ".env#L1",
        "./.env",
        "src/../.env",
        "~/file",
        "/etc/hosts",
        "../x",
        '".env"',
        ".e*",
        "link",
        "en",
    ],
)
def test_a_prompt_attaches_nothing_that_is_outside_or_ignored(repo, mention):
    repo.write({".gitignore": ".env\n", ".env": "SECRET", PROMPT: f"See @{mention} and @src/app.py, or a@example.com."})
    repo.link("link", ".env")
    rendered = repo.run("prompt", "render", "session-start").out
    assert rendered == f"See \\@{mention} and @src/app.py, or a@example.com.\n"


def test_a_mention_is_judged_from_the_folder_that_the_agent_starts_in(repo):
    repo.write({".gitignore": ".env\n", "src/.env": "SECRET", PROMPT: "See @.env"})
    rendered = repo.run("--repo", repo.root, "prompt", "render", "session-start", folder="src").out
    assert rendered == "See \\@.env\n"


@pytest.mark.parametrize(("body", "sent"), [("Plain.", "/go"), ("!`touch ran`", "\\/go"), ("@~/file", "\\/go")])
def test_a_bare_launch_calls_no_command_that_runs_or_attaches(repo, body, sent):
    repo.write({PROMPT: "/go", ".claude/commands/go.md": body})
    assert repo.run("prompt", "render", "session-start", env={"MAJORDOMUS_PROVIDER": "claude-code"}).out == f"{sent}\n"


@pytest.mark.parametrize(
    "entry",
    [{"args": ["-phunter"]}, {"env": {"DB_PW": "hunter"}}, {"args": ["me:hunter@tcp(localhost:3306)/shop"]}],
)
def test_an_uncommitted_server_is_judged_and_a_committed_one_is_copied(bare, entry):
    bare.write({".mcp.json": json.dumps({"mcpServers": {"a": {"command": "mysql-mcp", **entry}}})})
    bare.run("init", "--provider", "claude-code", "--provider", "codex")
    bare.git("add", "-A")
    assert "may be a literal secret" in bare.run("import").out and "hunter" not in bare.read(".ai/repo/policy.yaml")
    bare.commit()
    bare.run("import")
    assert "hunter" in bare.read(".ai/repo/policy.yaml")


@pytest.mark.parametrize("path", [".claude/rules/a.md", ".claude/commands/a.md", ".claude/skills/s/run.sh"])
def test_an_uncommitted_file_with_a_credential_is_left(repo, path):
    repo.write({".claude/skills/s/SKILL.md": SKILL_FILE, path: f"Use {TOKEN}."})
    report = repo.run("import").out
    assert "may hold a GitHub token" in report and TOKEN not in report
    assert [name for name, content in repo.snapshot().items() if TOKEN.encode() in content] == [path]


def test_no_cache_holds_the_policys_secrets(repo):
    repo.policy("env: {variables: {KEY: SECRET}}", "mcp_servers: {a: {command: SECRET}}")
    repo.run("generate")
    repo.session("s")
    assert [path.name for path in repo.state.rglob("*") if path.is_file() and b"SECRET" in path.read_bytes()] == []


def test_a_cached_policy_that_lacks_a_key_silences_nothing(repo):
    repo.session("first")
    (cache,) = repo.state.glob("cache/policy-*")
    cache.write_text(cache.read_text().replace("idle_minutes", "gone"))
    assert "Majordomus briefing" in repo.session("second").briefing


def test_a_file_that_a_nested_repository_ignores(repo):
    repo.git("init", "-q", "vendor")
    repo.write({"vendor/.git/info/exclude": "key.md\n", "vendor/key.md": "SECRET"})
    repo.link(f"{RULES}/a.md", "vendor/key.md")
    assert "leads to vendor/key.md, and git ignores it" in repo.refusal("generate")
