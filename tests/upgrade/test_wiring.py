"""The layer and the wiring of release 0.1.0, under today's command line."""

import json
import os
import subprocess

import pytest

from tests.support import Repo, needs

EVERYONE = [f"--provider={name}" for name in ("claude-code", "codex", "gemini", "cursor", "copilot")]
SCRIPT = ".claude/skills/ship/run.py"
THEIRS = {
    "AGENTS.md": "# Mine\n\n```python\nif ready:\n    ship()\n```\n\nNo final newline",
    "CLAUDE.md": "\ufeff# Mine\r\n\r\nCafé.\r\n",
    "GEMINI.md": "",
    ".envrc": "# mine\nexport A=1",
    ".claude/settings.json": '{\r\n\t"permissions": {"deny": ["Read(.env)"]},\r\n\t"hooks": {}\r\n}',
    ".gemini/settings.json": '// mine\n{\n    "ui": {"theme": "x"} /* why */\n}\n',
    ".codex/config.toml": '# mine\n[mcp_servers.docs]\nurl = "https://example.com/mcp"',
    ".mcp.json": '{"mcpServers": {"db": {"command": "db", "env": {"TOKEN": "${TOKEN}"}}}}\n',
    ".claude/rules/style.md": "\ufeff# Style\r\n\r\nSTYLE-RULE\r\n\r\n```make\r\nall:\r\n\ttrue\r\n```\r\n",
    ".cursor/rules/sql.mdc": "---\nglobs: *.sql\nalwaysApply: false\n---\nSQL-RULE\n\n    indented code",
    ".github/copilot-instructions.md": "COPILOT-RULE\n",
    ".claude/commands/fix.md": "---\nargument-hint: [issue]\n---\nFix $ARGUMENTS\n",
    ".gemini/commands/plan.toml": '# mine\ndescription = "Plan"\nprompt = "Plan {{args}}"\n',
    ".claude/skills/ship/SKILL.md": "---\r\nname: ship\r\ndescription: Ship\r\n---\r\n```sh\r\n  ./run.py\r\n```\r\n",
    SCRIPT: "#!/usr/bin/env python3\nif True:\n    print('shipped')\n",
}


@pytest.fixture(params=["uncommitted", "committed", "cloned"])
def wired(request, bare, old, tmp_path):
    bare.write(THEIRS)
    (bare / SCRIPT).chmod(0o755)
    bare.commit("theirs")
    old(bare, "init", *EVERYONE)
    old(bare, "import")
    if request.param != "uncommitted":
        bare.commit("wiring")
    if request.param != "cloned":
        return bare
    bare.git("clone", "-q", ".", tmp_path / "clone")
    return Repo(tmp_path / "clone")


def assert_given_back(repo):
    assert repo.snapshot(".ai") == {path: text.encode() for path, text in THEIRS.items()}
    assert os.access(repo / SCRIPT, os.X_OK)


def test_remove_straight_after_the_upgrade(wired):
    wired.run("remove")
    assert_given_back(wired)


def test_the_layer_opens_whole_and_generate_takes_the_wiring_over(wired, old):
    names = {"rules": "id", "prompt": "name"}
    for command, key in names.items():
        then = json.loads(old(wired, command, "list", "--format", "json"))
        (plural,) = then
        assert {one[key] for one in wired.json(command, "list")[plural]} >= {one[key] for one in then[plural]} != set()
    trusted_by_codex = json.loads(wired.read(".codex/hooks.json"))["hooks"]
    wired.run("generate")
    wired.run("generate", "--check")
    wired.run("doctor", "--repository-only")
    hooks = json.loads(wired.read(".codex/hooks.json"))["hooks"]
    assert all(hooks[event][: len(groups)] == groups for event, groups in trusted_by_codex.items())
    assert wired.read("AGENTS.md").count("STYLE-RULE") == 1
    wired.run("remove")
    assert_given_back(wired)


def test_remove_after_a_source_has_changed(wired):
    wired.policy("project: {name: shop, summary: NEW-SUMMARY}", "env: {path: [bin]}")
    script = ".ai/repo/skills/ship/run.py"
    wired.write({".ai/repo/rules/new.md": "NEW-RULE\n", script: wired.read(script).replace("shipped", "sent")})
    wired.run("generate")
    assert all(text in wired.read("AGENTS.md") for text in ("NEW-SUMMARY", "NEW-RULE"))
    assert "sent" in wired.read(".agents/skills/ship/run.py")
    wired.run("remove")
    # An imported file follows its source, and keeps that change.
    assert wired.read(SCRIPT) == THEIRS[SCRIPT].replace("shipped", "sent")
    wired.write({SCRIPT: THEIRS[SCRIPT]})
    assert_given_back(wired)


def test_an_envrc_that_it_made_loads_the_parents_again(tmp_path, old):
    shop = Repo.create(tmp_path / "shop")
    (tmp_path / ".envrc").write_text("export THEIRS=yes\n")
    old(shop, "init")
    shop.run("generate")
    for folder in (tmp_path, shop.root):
        subprocess.run([needs("direnv"), "allow", folder], check=True)
    assert subprocess.check_output(["direnv", "exec", shop.root, "printenv", "THEIRS"]) == b"yes\n"
