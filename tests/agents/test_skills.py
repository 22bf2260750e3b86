"""What the real agents make of imported skills and commands."""

import re

import pytest

from tests.agents.harness import AGENTS


def skill(mark, extra=""):
    return f"---\ndescription: Does {mark}\n{extra}---\nSteps.\n"


THEIRS = {
    ".claude/skills/nameless/SKILL.md": skill("nameless"),
    ".gemini/skills/from-gemini/SKILL.md": skill("from-gemini", "name: from-gemini\n"),
    ".codex/skills/from-codex/SKILL.md": skill("from-codex", "name: from-codex\n"),
    ".ai/repo/skills/by-hand/SKILL.md": skill("by-hand", "name: by-hand\nmanual: true\n"),
    ".ai/repo/skills/limited/SKILL.md": skill("limited", "providers: [codex, gemini]\n"),
    "pkg/.claude/skills/nested/SKILL.md": skill("nested", "name: nested\n"),
    ".claude/commands/sum.md": "Sum up @notes.md for $ARGUMENTS, not for @bob.\n",
    "notes.md": "ATTACHED\n",
}


def listed(agent):
    """Codex lists a skill by its path, and the others by its description."""
    pattern = r"([\w-]+)/SKILL\.md" if agent.name == "codex" else r"Does ([\w-]+)"
    ours = {path.split("/")[-2] for path in THEIRS if path.endswith("SKILL.md")}
    return sorted(name for name in re.findall(pattern, agent.requests[-1].text) if name in ours)


@pytest.mark.parametrize("name", AGENTS)
def test_each_skill_is_listed_once_and_only_where_it_belongs(bare, launch, name):
    bare.write(THEIRS)
    bare.run("init", *(f"--provider={one}" for one in AGENTS))
    bare.run("import")
    bare.commit()  # The briefing names changed files.
    agent = launch(name, bare)
    has_commands = name in ("claude-code", "gemini")
    agent.run("/sum them" if has_commands else "go", bare.root)
    expected = ["from-codex", "from-gemini", *(["limited"] if name in ("codex", "gemini") else []), "nameless"]
    assert listed(agent) == expected
    if has_commands:
        assert all(text in agent.requests[0].text for text in ("ATTACHED", "for them, not for @bob."))
    if name in ("codex", "gemini"):
        agent.run("go", bare.root / "pkg")
        assert "nested" in listed(agent)
