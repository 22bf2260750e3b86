import json
import shutil

import pytest

from majordomus.generate.artifacts import File
from majordomus.generate.importing.again.edits import Edit
from majordomus.generate.importing.again.rules import edited_rule
from majordomus.layer.front_matter import Page
from majordomus.layer.rules import parse_rule
from majordomus.providers.registry import PROVIDERS

SQL, CURSOR, CLAUDE = ".ai/repo/rules/sql.md", ".cursor/rules/sql.mdc", ".claude/rules/sql.md"
SKILL, POLICY = ".ai/repo/skills/ship", ".ai/repo/policy.yaml"
RULE = "\ufeff---\r\n# Ask Ann.\r\ntitle: SQL\r\npaths:\r\n  - 'db/*.{sql,ddl}'\r\ntags: [db]\r\n---\r\nOLD words\r\n"
SERVER = "mcp_servers:\n  db:\n    # Ours.\n    command: npx\n    args: [one] # Pinned.\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def team(bare, tmp_path_factory):
    """Every provider, with generated and imported files, committed, in a clone that has written nothing."""
    first = tmp_path_factory.getbasetemp() / "first-team"
    if not first.exists():
        bare.write({".cursor/rules/own.mdc": "---\nglobs: *.py\n---\nOWN words\n"})
        bare.run("init", *(f"--provider={name}" for name in PROVIDERS))
        bare.policy(SERVER)
        bare.write(
            {
                SQL: RULE,
                ".ai/repo/rules/always.md": "ALWAYS words\n",
                ".ai/repo/prompts/fix.md": "---\ndescription: Fix\n---\nFix $ARGUMENTS\n",
                ".ai/repo/prompts/hello.md": "Hello {{ project.name }}\n",
                f"{SKILL}/SKILL.md": "---\nname: ship\ndescription: Ship\n---\nSteps\n",
                f"{SKILL}/notes.txt": "notes\n",
            }
        )
        bare.run("import")
        bare.commit()
        bare.git("clone", "-q", ".", first)
    shutil.rmtree(bare.root)
    shutil.copytree(first, bare.root, symlinks=True)
    return bare


def edit(repo, path, old, new):
    assert old in repo.read(path)
    repo.write({path: repo.read(path).replace(old, new)})


def imported(repo):
    found = {one["source"]: one["result"] for one in repo.json("import")["found"]}
    repo.run("generate", "--check")
    assert repo.json("import")["changes"] == []
    return found


def refused(repo, *command):
    before = repo.snapshot()
    error = repo.run(*command, code=1).err
    assert repo.snapshot() == before
    return error


@pytest.mark.parametrize("is_committed", [True, False])
def test_edits_of_every_kind_reach_the_layer_and_the_other_agents(team, is_committed):
    edit(team, CURSOR, "OLD", "NEW")
    edit(team, CURSOR, "globs: ", "description: For data\nglobs: *.psql,")
    edit(team, ".cursor/rules/own.mdc", "OWN", "MINE")
    edit(team, ".gemini/commands/fix.toml", "Fix {{args}}", "Mend {{args}} {{ now }}")
    edit(team, ".claude/skills/ship/SKILL.md", "Steps", "Stages")
    edit(team, ".mcp.json", '"one"', '"two"')
    team.write({".claude/skills/ship/run.sh": "true\n"})
    (team / ".claude/skills/ship/run.sh").chmod(0o755)
    (team / ".claude/skills/ship/notes.txt").unlink()
    if is_committed:
        team.commit()
    assert "run `majordomus import`" in refused(team, "generate", "--check")
    before = team.snapshot()
    team.run("import", "--dry-run")
    assert team.snapshot() == before

    assert sorted(imported(team).values()) == ["deleted", *["updated"] * 6]
    assert team.read(SQL) == (
        '\ufeff---\r\n# Ask Ann.\r\ntitle: SQL\r\npaths: ["db/*.{sql,ddl}", "*.psql"]\r\ntags: [db]\r\n'
        "description: For data\r\n---\r\nNEW words\r\n"
    )
    assert "NEW words" in team.read(CLAUDE) and "MINE" in team.read(".claude/rules/own.md")
    assert team.read(".cursor/rules/own.mdc") == "---\nglobs: *.py\n---\nMINE words\n"
    assert "Mend $ARGUMENTS {{ now }}" in team.read(".claude/commands/fix.md")
    assert "Stages" in team.read(".agents/skills/ship/SKILL.md")
    assert sorted(path.name for path in (team / ".agents/skills/ship").iterdir()) == ["SKILL.md", "run.sh"]
    assert (team / f"{SKILL}/run.sh").stat().st_mode & 0o100
    assert SERVER.replace("[one]", '["two"]') in team.read(POLICY) and '"two"' in team.read(".codex/config.toml")


def test_the_form_that_hides_a_rule_stays_out_of_its_source(team):
    edit(team, ".github/instructions/always.instructions.md", "ALWAYS", "EVER")
    imported(team)
    assert team.read(".ai/repo/rules/always.md") == "EVER words\n" and "EVER words" in team.read("AGENTS.md")


def test_a_committed_deletion_is_not_undone_and_a_rename_is_followed(team):
    team.git("rm", "-qr", CURSOR, ".claude/skills/ship")
    team.git("mv", ".claude/commands/fix.md", ".claude/commands/mend.md")
    team.commit()
    error = refused(team, "generate")
    assert "`majordomus import`" in error and "--force" in error
    imported(team)
    assert [path for path in team.snapshot() if any(name in path for name in ("/sql.", "/ship/", "/fix."))] == []
    assert team.read(".ai/repo/prompts/mend.md").endswith("---\nFix $ARGUMENTS\n")


def test_what_is_merely_missing_is_no_deletion(team):
    (team / CURSOR).unlink()
    team.run("generate")
    assert (team / CURSOR).exists()
    team.git("rm", "-qr", ".cursor/rules", CLAUDE)
    team.write({".gitignore": f"/{CLAUDE}\n", ".ai/repo/rules/new.md": "---\npaths: a\n---\nNEW\n"})
    team.commit()
    assert imported(team) == {}
    (team / ".claude/rules/new.md").unlink()  # It never reaches git.
    team.commit()
    assert imported(team) == {}
    team.git("sparse-checkout", "set", "--no-cone", "/*", f"!/{CURSOR}")
    assert "sparse" in refused(team, "import")


def test_a_source_that_git_cannot_give_back_is_not_deleted(team):
    edit(team, SQL, "Ann", "Bob")
    (team / CURSOR).unlink()
    assert "git could not give" in refused(team, "import")


def test_two_versions_are_refused_with_both(team):
    edit(team, CURSOR, "OLD", "FIRST")
    edit(team, CLAUDE, "OLD", "SECOND")
    error = refused(team, "import")
    assert "FIRST" in error and "SECOND" in error
    team.git("checkout", CLAUDE)
    edit(team, SQL, "OLD", "THIRD")
    error = refused(team, "import")
    assert "has changed too" in error and "FIRST" in error and "THIRD" in error
    team.git("checkout", ".")
    edit(team, ".mcp.json", '"one"', '"two"')
    edit(team, POLICY, "[one]", "[three]")
    error = refused(team, "import")
    assert "two" in error and "three" in error


def test_what_cannot_go_back_says_where_to_make_the_change(team):
    edit(team, ".claude/commands/hello.md", "Hello", "Bye")
    assert "majordomus import" not in refused(team, "generate")
    assert "make the change in .ai/repo/prompts/hello.md" in refused(team, "import")


def test_nothing_private_goes_back(team):
    edit(team, CURSOR, "OLD", TOKEN)
    assert TOKEN not in refused(team, "import")
    team.git("checkout", ".")
    servers = json.loads(team.read(".mcp.json"))
    servers["mcpServers"]["db"]["env"] = {"TOKEN": TOKEN}
    team.write({".mcp.json": json.dumps(servers)})
    assert TOKEN not in refused(team, "import")
    team.git("checkout", ".")
    team.write({".gitignore": f".env\n{CURSOR}\n", ".claude/skills/ship/.env": "x", ".claude/skills/ship/key": TOKEN})
    assert team.json("import")["changes"] == []
    team.git("rm", "-q", "--cached", CURSOR)
    edit(team, CURSOR, "OLD", "PRIVATE")
    assert "PRIVATE" not in refused(team, "import")


def test_an_imported_server_goes_back_whatever_its_spelling(repo):
    repo.write({".mcp.json": json.dumps({"mcpServers": {"web": {"type": "stdio", "command": "one", "args": []}}})})
    repo.run("import")
    repo.commit()
    for old, new in (("one", "two"), ("two", "three")):
        edit(repo, ".mcp.json", f'"{old}"', f'"{new}"')
        repo.commit()
        assert imported(repo) == {".mcp.json: web": "updated"}
        assert f'"{new}"' in repo.read(".gemini/settings.json")
        repo.commit()


@pytest.mark.parametrize(
    ("path", "source", "generated", "edited", "expected"),
    [
        (CURSOR, "x-a: b", "alwaysApply: false", "description: A b\nalwaysApply: false", "x-a: b\ndescription: A b"),
        (CURSOR, "paths: a\nx-a: b", "globs: a", "globs: a\nalwaysApply: true", "x-a: b"),
        (CURSOR, "paths: a", "globs: a", "alwaysApply: false", "on_request: true"),
        (f"pkg/{CURSOR}", "paths: pkg/**", "globs: pkg/**", "alwaysApply: true", "paths: pkg/**"),
        (f"pkg/{CURSOR}", "paths: pkg/**", "globs: pkg/**", "globs: *.py,a/*", 'paths: ["pkg/**/*.py", "pkg/a/*"]'),
    ],
)
def test_only_a_change_of_scope_changes_the_scope(path, source, generated, edited, expected):
    source, generated, edited = (f"---\n{front}\n---\nText\n" for front in (source, generated, edited))
    change = Edit(path, edited.encode(), File(CURSOR, generated.encode(), SQL), path != CURSOR)
    assert edited_rule(change, parse_rule("sql.md", source), Page(source, SQL)) == f"---\n{expected}\n---\nText\n"


def test_an_edit_to_a_switched_off_rule_or_a_translated_command_comes_back(bare):
    bare.write({".cursorrules": "OLD\n", ".claude/commands/fix.md": "Fix $ARGUMENTS\n"})
    bare.run("init", "--provider=claude-code", "--provider=codex", "--provider=gemini", "--provider=cursor")
    bare.run("import")
    bare.commit()
    for path, more in {".cursor/rules/cursorrules.mdc": "NEW\n", ".gemini/commands/fix.toml": ""}.items():
        bare.write({path: bare.read(path).replace("{{args}}", "{{args}} and test {{args}}") + more})
    assert "majordomus import" in bare.run("generate", code=1).err
    bare.run("import")
    assert bare.read(".ai/repo/rules/cursorrules.md") == "OLD\nNEW\n" and "OLD\nNEW" in bare.read("AGENTS.md")
    assert "Fix $ARGUMENTS and test $ARGUMENTS" in bare.read(".claude/commands/fix.md")
    bare.run("generate", "--check")
