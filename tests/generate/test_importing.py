import json

import pytest

from majordomus.layer.policy import load_policy
from majordomus.layer.reader import Reader
from majordomus.providers.registry import PROVIDERS

DB = {"command": "npx", "args": ["-y", "@example/server-postgres"], "env": {"TOKEN": "${TOKEN}"}}
THEIRS = {
    ".claude/rules/style.md": "\ufeff# Style\r\n\r\nSTYLE-RULE café\r\n",
    ".cursor/rules/coding.mdc": "---\ndescription: Use when: coding\nglobs:\nalwaysApply: true\n---\n"
    "# Style\n\nSTYLE-RULE café",
    ".cursor/rules/sql.mdc": "---\nglobs: *.sql\nalwaysApply: false\n---\nSQL-RULE\n",
    ".cursor/rules/asked.mdc": "---\ndescription: For releases\n---\nASKED-RULE\n",
    ".github/instructions/sql.instructions.md": '---\napplyTo: "**/*.sql"\n---\nSQL-RULE\n',
    ".github/instructions/style.instructions.md": '---\napplyTo: "**"\n---\nANOTHER-STYLE\n',
    ".cursorrules": "---\n\nOLD-RULE\n",
    ".github/copilot-instructions.md": "COPILOT-RULE\n",
    ".claude/commands/fix.md": "---\nallowed-tools: Bash(git:*)\nargument-hint: [issue]\n---\nFix {{ $ARGUMENTS\n",
    ".gemini/commands/plan.toml": '# mine\ndescription = "Plan"\nprompt = "Plan {{args}}"\n',
    ".claude/skills/ship/SKILL.md": "---\r\nname: ship\r\ndescription: Ship\r\n---\r\nSteps\r\n",
    ".claude/skills/ship/notes/a.txt": "notes",
    ".mcp.json": json.dumps({"mcpServers": {"db": {"type": "stdio", **DB}}}),
    ".codex/config.toml": '# mine\n[mcp_servers.docs]\nurl = "https://example.com/mcp"\n',
}


def adopt(repo, files):
    repo.write(files)
    repo.run("init", *(f"--provider={name}" for name in PROVIDERS))
    before = repo.snapshot()
    planned = repo.json("import", "--dry-run")["found"]
    assert repo.snapshot() == before
    assert repo.json("import")["found"] == planned
    repo.run("generate", "--check")
    return {one["source"]: (one["result"], one["detail"]) for one in planned}


def times_given(repo, text, *places):
    return sum(content.count(text.encode()) for path, content in repo.snapshot().items() if path.startswith(places))


def test_everything_is_carried_once_and_remove_gives_it_back(bare):
    report = adopt(bare, THEIRS)
    assert {source for source, (result, _) in report.items() if result != "copied"} == {
        ".cursor/rules/coding.mdc",
        ".github/instructions/sql.instructions.md",
    }
    places = ((".claude", "CLAUDE.md"), (".cursor",), (".github",), (".ai",))
    for rule in ("SQL-RULE", "OLD-RULE", "COPILOT-RULE"):
        assert (rule, [times_given(bare, rule, *one) for one in places]) == (rule, [1, 1, 1, 1])
    assert [times_given(bare, "STYLE-RULE", *one) for one in places] == [1, 1, 0, 1]
    assert [times_given(bare, "ANOTHER-STYLE", *one) for one in places] == [0, 0, 1, 1]
    assert "`asked.md` (when relevant): For releases" in bare.read(".claude/CLAUDE.md")
    assert "Plan $ARGUMENTS" in bare.read(".claude/commands/plan.md")
    assert load_policy(Reader(str(bare.root))).mcp_servers["db"].definition() == DB
    assert not bare.json("import")["changes"]

    bare.run("remove")
    assert bare.snapshot(".ai") == {path: text.encode() for path, text in THEIRS.items()}
    bare.run("generate")


def test_a_taken_over_file_follows_the_layer_and_stays_after_remove(bare):
    adopt(bare, THEIRS)
    for path in (".ai/repo/rules/style-claude-code.md", ".ai/repo/rules/cursorrules.md", ".ai/repo/prompts/fix.md"):
        bare.write({path: bare.read(path) + "MORE\n"})
    bare.write({".ai/repo/policy.yaml": bare.read(".ai/repo/policy.yaml").replace('"npx"', '"bunx"')})
    bare.run("generate")
    bare.run("remove")
    assert bare.read(".claude/rules/style.md") == "# Style\r\n\r\nSTYLE-RULE café\r\nMORE\r\n"
    assert bare.read(".cursorrules") == "---\n\nOLD-RULE\nMORE\n"
    assert "Bash(git:*)" in bare.read(".claude/commands/fix.md") and "MORE" in bare.read(".cursor/rules/coding.mdc")
    assert json.loads(bare.read(".mcp.json")) == {"mcpServers": {"db": DB | {"command": "bunx"}}}


def test_where_claude_code_shares_agents_md_it_still_gets_the_rule_once(bare):
    files = {"AGENTS.md": "Mine.\n", ".claude/rules/style.md": "STYLE-RULE\n"}
    adopt(bare, files)
    assert times_given(bare, "STYLE-RULE", ".claude", "AGENTS.md") == 1
    bare.run("remove")
    assert bare.snapshot(".ai") == {path: text.encode() for path, text in files.items()}


def test_what_cannot_be_carried_is_reported_and_left_alone(bare):
    files = {
        ".gitignore": "private.md\n",
        ".claude/rules/private.md": "PRIVATE",
        ".claude/rules/empty.md": "",
        ".claude/rules/a.md": "---\npaths: [\n---\nBroken",
        ".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nFine",
        ".claude/commands/x.md": "One",
        ".cursor/commands/x.md": "Another",
        ".mcp.json": '{"mcpServers": {"a": {"command": "one"}, "b": {"command": "b", "cwd": "b"}}}',
        ".cursor/mcp.json": '{"mcpServers": {"a": {"command": "another"}}}',
    }
    left = {source for source, (result, _) in adopt(bare, files).items() if result == "left"}
    assert left == {
        *(f".claude/rules/{name}.md" for name in ("private", "empty", "a")),
        *(".mcp.json: b", ".cursor/mcp.json: a"),
    }
    assert times_given(bare, "PRIVATE", "") == 1
    bare.run("remove")
    assert bare.snapshot(".ai") == {path: text.encode() for path, text in files.items()}


@pytest.mark.parametrize(
    "entry",
    [
        {"command": "x", "env": {"API_KEY": "hunter"}},
        {"command": "x", "env": {"ANYTHING": "hunter2-Zx"}},
        {"command": "x", "env": {"API_KEY": "${API_KEY:-hunter}"}},
        {"command": "x", "args": ["--token", "hunter"]},
        {"command": "x", "args": ["--password=hunter"]},
        {"command": "x", "args": ["postgres://me:hunter@localhost/db"]},
        {"command": "x", "args": ["--header", "Authorization: Bearer hunter"]},
        {"command": "x", "args": ["hunter0a1b2c3d4e5f6a7b"]},
        {"url": "https://example.com/mcp?api_key=hunter"},
        {"url": "https://example.com/mcp", "headers": {"Authorization": "Bearer hunter"}},
    ],
)
def test_a_literal_secret_is_never_copied_or_printed(bare, entry):
    bare.write({".mcp.json": json.dumps({"mcpServers": {"a": entry}})})
    bare.run("init", "--provider", "claude-code", "--provider", "codex")
    report = bare.run("import").out
    assert "may be a literal secret" in report and "hunter" not in report
    assert times_given(bare, "hunter", "") == 1


@pytest.mark.parametrize(
    "policy",
    [
        "version: 1 # é",
        "\ufeffversion: 1\r\nmcp_servers: {} # é\r\nproject: {}\r\n",
        "version: 1 # é\nmcp_servers:\nproject: {}\n",
        "version: 1 # é\nmcp_servers:\n    a:\n        command: a\n",
        "version: 1 # é\nmcp_servers: {a: {command: a}}\n",
        "{version: 1} # é\n",
    ],
)
def test_the_policy_keeps_its_comments_whatever_its_layout(repo, policy):
    repo.run("remove")
    repo.write({".ai/repo/policy.yaml": policy, ".mcp.json": json.dumps({"mcpServers": {"db": DB}})})
    repo.run("import")
    assert "# é" in repo.read(".ai/repo/policy.yaml")
    assert sorted(load_policy(Reader(str(repo.root))).mcp_servers) == ["a", "db"][("command: a" not in policy) :]


def test_a_file_that_does_not_parse_is_reported_with_its_line(repo):
    text = "---\nname: x\nname: y\n---\nText\n"
    repo.write({".claude/rules/odd.md": text, ".claude/skills/x/SKILL.md": text})
    report = " ".join(repo.run("import").out.split())
    assert ".claude/rules/odd.md line 3: " in report and ".claude/skills/x SKILL.md:3: " in report
