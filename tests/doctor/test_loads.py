import json

from tests.doctor.test_doctor import problems

SKILL = "---\nname: ship\ndescription: Ships\n---\nSteps.\n"


def test_a_chain_past_codexs_limit_is_named(repo):
    repo.write({"AGENTS.md": repo.read("AGENTS.md") + "a" * 20_000, "src/AGENTS.md": "b" * 20_000})
    repo.commit()
    ((status, message),) = problems(repo)
    assert status == "failed" and "when started in src" in message and "past 32,768, in src/AGENTS.md" in message


def test_a_heavy_load_is_one_warning_that_quotes_nothing(repo):
    repo.write({name: repo.read(name) + "@private.md\n" for name in ("CLAUDE.md", "GEMINI.md")})
    repo.write({".gitignore": "private.md\n", "private.md": "SECRET " * 6000})
    ((status, message),) = problems(repo)
    assert status == "warning" and "Claude Code loads 4" in message and "Gemini CLI loads 4" in message
    assert "first: private.md" in message and "SECRET" not in repo.run("doctor").out


def test_the_remedy_for_a_doubled_block_works(repo):
    repo.policy("providers: {claude-code: {bootstrap: CLAUDE.md}, cursor: {}}")
    ((_, message),) = problems(repo)
    assert "Cursor gets our block twice" in message and "`claude-code: {bootstrap: .claude/CLAUDE.md}`" in message
    repo.policy("providers: {claude-code: {bootstrap: .claude/CLAUDE.md}, cursor: {}}")
    assert problems(repo) == []


def test_copies_of_a_rule_and_of_a_skill_are_named(repo):
    repo.policy("providers: {claude-code: {}}")
    repo.write({f".claude/rules/{name}.md": "# Style\n\nUse tabs.\n" for name in "ab"})
    repo.write({".claude/rules/c.md": "# Style\n\nBe brief.\n"})
    ((_, message),) = problems(repo)
    assert "the same text twice, from .claude/rules/a.md, .claude/rules/b.md;" in message
    repo.policy("providers: {codex: {}}")
    repo.write({f"{home}/skills/ship/SKILL.md": SKILL for home in (".agents", ".codex")})
    assert ["Codex gets a skill twice" in message for _, message in problems(repo)] == [True]


def test_what_only_some_agents_get_is_one_warning_for_each_kind_until_it_is_imported(repo):
    repo.write(
        {f".claude/rules/r{number}.md": f"---\npaths: src/{number}\n---\nRule {number}\n" for number in range(3)}
    )
    servers = json.loads(repo.read(".mcp.json"))["mcpServers"] | {"db": {"command": "db"}}
    repo.write({".claude/skills/ship/SKILL.md": SKILL, ".mcp.json": json.dumps({"mcpServers": servers})})
    repo.commit()
    found = [message for _, message in problems(repo)]
    assert [message.split(" (")[0] for message in found] == [
        f"only some agents get {things}" for things in ("3 rules", "1 skill", "1 server")
    ]
    assert all("not Codex, Gemini CLI; `majordomus import" in message for message in found)
    repo.run("import")
    assert problems(repo) == []


def test_what_is_limited_manual_or_private_is_no_accident(repo):
    repo.write(
        {
            ".ai/repo/rules/limited.md": "---\nproviders: [claude-code]\n---\nOnly Claude.\n",
            ".claude/skills/ship/SKILL.md": SKILL.replace("name:", "disable-model-invocation: true\nname:"),
            ".claude/rules/mine.md": "Mine.\n",
            ".gitignore": "mine.md\n",
        }
    )
    assert problems(repo) == []


def test_a_server_that_one_agent_has_switched_off_is_no_accident(bare):
    bare.write({".mcp.json": json.dumps({"mcpServers": {"db": {"command": "db"}}})})
    bare.run("init", "--provider=claude-code", "--provider=copilot")
    bare.write({".claude/settings.local.json": json.dumps({"disabledMcpjsonServers": ["db"]})})
    assert problems(bare) == []


def test_a_missing_program_is_one_warning(repo):
    repo.policy("commands: {build: bazel build, test: bazel test, lint: bazel lint}")
    ((_, message),) = problems(repo)
    assert "bazel is not on PATH" in message and "2 other places" in message


def test_nested_commands_are_checked_from_their_own_folder(repo):
    repo.write({"Makefile": "root:\n", "web/Makefile": "web:\n", "web/AGENTS.md": "`make web`\n`make root`\n"})
    repo.link("web/CLAUDE.md", "web/AGENTS.md")
    repo.write({".gitignore": "notes.md\n", "notes.md": "`make SECRET-x`"})
    repo.link("src/AGENTS.md", "notes.md")
    repo.commit()
    ((status, message),) = problems(repo)
    assert status == "warning" and message.startswith("web/AGENTS.md:2: `make root`") and "other" not in message


def test_agents_md_may_be_a_link_to_claude_md(bare):
    bare.write({"CLAUDE.md": "Mine.\n"})
    bare.link("AGENTS.md", "CLAUDE.md")
    bare.run("init", "--provider=claude-code", "--provider=codex")
    assert problems(bare) == []
