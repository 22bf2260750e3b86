"""What the real agents are given of the layer's rules and skills."""

import pytest

from majordomus.providers import DEFAULT_PROVIDERS

LAYER = {
    ".ai/repo/rules/always.md": "ALWAYS-RULE\n",
    ".ai/repo/rules/python.md": "---\npaths: src/**/*.py\ndescription: Python style\n---\nPYTHON-RULE\n",
    ".ai/repo/skills/ship-release/SKILL.md": "---\nname: ship-release\ndescription: Ship it\n---\nSteps.\n",
}


def test_a_rule_with_paths_reaches_claude_code_only_after_a_matching_read(repo, launch):
    repo.write(LAYER)
    repo.run("generate")
    claude = launch("claude-code", repo)
    claude.script(claude.read(repo / "docs/guide.md"), claude.read(repo / "src/app.py"))
    claude.run("go", repo.root)
    assert [request.text.count("PYTHON-RULE") for request in claude.requests] == [0, 0, 1]


@pytest.mark.parametrize("layout", ["separate", "agents-only", "symlinks", "imports"])
def test_each_agent_gets_a_rule_once_and_sees_the_skill(bare, launch, layout):
    if layout != "separate":
        bare.write({"AGENTS.md": "HAND-WRITTEN\n"})
    for name in ("CLAUDE.md", "GEMINI.md"):
        if layout == "symlinks":
            (bare / name).symlink_to("AGENTS.md")
        elif layout == "imports":
            bare.write({name: "@./AGENTS.md\n"})
    bare.write(LAYER)
    bare.run("init", *(f"--provider={name}" for name in DEFAULT_PROVIDERS))
    for name in DEFAULT_PROVIDERS:
        agent = launch(name, bare)
        agent.run("go", bare.root)
        text = agent.requests[0].text
        assert (name, text.count("ALWAYS-RULE"), text.count("Other agents may be working here")) == (name, 1, 1)
        assert "ship-release" in text
        assert ("HAND-WRITTEN" in text) == (layout != "separate" and (name, layout) != ("gemini", "agents-only"))
