"""Copilot and Cursor read CLAUDE.md too, and still get our block once."""

import pytest

from tests.loads.test_model import load

BLOCK = "Other agents may be working here"
# The user's files, and the names that are links.
LAYOUTS = {
    "nothing": ({}, {}),
    "a rule": ({".ai/repo/rules/style.md": "Be brief.\n"}, {}),
    "CLAUDE.md": ({"CLAUDE.md": "OWN-TEXT\n"}, {}),
    "AGENTS.md": ({"AGENTS.md": "OWN-TEXT\n"}, {}),
    "two that differ": ({"CLAUDE.md": "OWN-TEXT\n", "AGENTS.md": "Other words\n"}, {}),
    "a link to AGENTS.md": ({"AGENTS.md": "OWN-TEXT\n"}, {"CLAUDE.md": "AGENTS.md"}),
    "a link to CLAUDE.md": ({"CLAUDE.md": "OWN-TEXT\n"}, {"AGENTS.md": "CLAUDE.md"}),
    "an import": ({"AGENTS.md": "OWN-TEXT\n", "CLAUDE.md": "@AGENTS.md\n"}, {}),
    "two copies": ({"CLAUDE.md": "OWN-TEXT\n", "AGENTS.md": "OWN-TEXT\n"}, {}),
}
# The user's own arrangement makes these read AGENTS.md twice, and our block with it.
DOUBLED_BY_THE_USER = {("an import", "copilot"), ("a link to AGENTS.md", "cursor"), ("a link to CLAUDE.md", "cursor")}


def times(repo, provider, words):
    return sum(one.text.count(words) for one in load(repo, provider))


@pytest.mark.parametrize("onlooker", ["copilot", "cursor"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_gets_the_block_once_and_the_users_text_as_before(bare, layout, onlooker):
    files, links = LAYOUTS[layout]
    bare.write(files)
    for name, target in links.items():
        bare.link(name, target)
    before, agents = bare.snapshot(), ("claude-code", onlooker)
    own = [times(bare, name, "OWN-TEXT") for name in agents]
    bare.run("init", *(f"--provider={name}" for name in agents))
    assert [times(bare, name, BLOCK) for name in agents] == [1, 2 if (layout, onlooker) in DOUBLED_BY_THE_USER else 1]
    assert [times(bare, name, "OWN-TEXT") for name in agents] == own
    bare.run("generate", "--check")
    bare.run("remove")
    assert {path: content for path, content in bare.snapshot().items() if path in before} == before


def test_the_block_is_not_moved_to_where_git_ignores_it(bare):
    bare.write({".gitignore": ".claude/\n"})
    bare.run("init", "--provider=claude-code", "--provider=cursor")
    assert BLOCK in bare.read("CLAUDE.md") and not (bare / ".claude/CLAUDE.md").exists()
