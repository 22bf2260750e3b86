"""After `import`, each agent is told the rules that it was told before, once."""

import pytest

from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.loads.model import bytes_every_turn, load_of
from majordomus.providers.registry import PROVIDERS

ALWAYS = "---\nalwaysApply: true\n---\n"


def init(repo, files, providers=("claude-code", "codex", "gemini", "cursor")):
    repo.write(files)
    repo.run("init", *(f"--provider={name}" for name in providers))
    repo.commit()


def told(repo, provider, text, folder="."):
    """When each copy of the text reaches that agent."""
    load = load_of(Files(Reader(str(repo.root))), PROVIDERS[provider], folder)
    return [one.when for one in load for _ in range(one.text.count(text)) if one.when != "manual"]


def test_heavy_rules_stay_with_their_agent_and_the_line_that_shares_them_is_named(bare):
    heavy = {f".cursor/rules/r{number}.mdc": f"{ALWAYS}HEAVY-{number}. " + "word " * 1000 for number in range(40)}
    init(bare, {**heavy, ".claude/rules/light.md": "LIGHT\n"})
    planned = bare.run("import", "--dry-run").out
    assert planned.count("delete its line `providers: [cursor]` to share it") == 1 and "every turn" in planned
    loads = {one["provider"]: (one["before"], one["after"]) for one in bare.json("import")["loads"]}
    assert all(after - before < 300 for before, after in loads.values()) and loads["cursor"][0] > 200_000
    assert [told(bare, name, "HEAVY-7.") for name in ("cursor", "claude-code", "codex")] == [["always"], [], []]
    assert [told(bare, name, "LIGHT") for name in ("cursor", "claude-code", "codex")] == [["always"]] * 3
    assert {path: bare.read(path) for path in heavy} == heavy

    bare.write({".ai/repo/rules/r7.md": bare.read(".ai/repo/rules/r7.md").replace("providers: [cursor]\n", "")})
    bare.run("generate")
    assert [told(bare, name, "HEAVY-7.") for name in ("cursor", "claude-code", "codex")] == [["always"]] * 3


def test_a_cursorrules_that_repeats_agents_md_is_told_once(bare):
    files = {"AGENTS.md": "# Ours\n\nSAME-TEXT\n", ".cursorrules": "# Ours\n\nSAME-TEXT\n"}
    init(bare, files)
    bare.run("import")
    assert [told(bare, name, "SAME-TEXT") for name in ("cursor", "claude-code", "codex")] == [["always"]] * 3
    bare.run("remove")
    assert bare.snapshot(".ai") == {path: text.encode() for path, text in files.items()}


@pytest.mark.parametrize("name", ["style", "coding"])
def test_of_a_rule_that_is_worded_twice_each_agent_keeps_its_own(bare, name):
    words = "Always write a test before you mend a fault in the parser"
    init(bare, {".claude/rules/style.md": f"{words}, ONE\n", f".cursor/rules/{name}.mdc": f"{ALWAYS}{words}, TWO\n"})
    assert "another agent's version of it" in bare.run("import").out
    found = [[len(told(bare, agent, end)) for end in ("ONE", "TWO")] for agent in ("claude-code", "cursor")]
    assert found == [[1, 0], [0, 1]]


def test_a_manual_rule_stays_manual(bare):
    init(bare, {".cursor/rules/danger.mdc": "---\nalwaysApply: false\n---\nMANUAL\n"}, PROVIDERS)
    bare.run("import")
    assert not any(told(bare, name, text) for name in PROVIDERS for text in ("MANUAL", "danger"))
    assert bare.json("rules", "list")["rules"][0]["applies"] == "manual"


def test_a_rule_that_imports_a_file_still_loads_it(bare):
    init(
        bare, {"AGENTS.md": "Ours\n", "docs/style.md": "IMPORTED\n", ".claude/rules/style.md": "@../../docs/style.md\n"}
    )
    bare.run("import")
    assert told(bare, "claude-code", "IMPORTED") == ["always"] and "../../docs" not in bare.read("AGENTS.md")


def test_a_packages_rules_come_with_it_as_their_scope(bare):
    files = {
        "web/.cursor/rules/all.mdc": f"{ALWAYS}WEB-ALL\n",
        "web/.cursor/rules/css.mdc": "---\nglobs: *.css\n---\nWEB-CSS\n",
        "web/node_modules/x/.cursor/rules/theirs.mdc": f"{ALWAYS}NOT-OURS\n",
    }
    init(bare, files)
    bare.run("import")
    rules = {one["id"]: one["paths"] for one in bare.json("rules", "list")["rules"]}
    assert rules == {"web/all": ["web/**"], "web/css": ["web/**/*.css"]}
    assert told(bare, "claude-code", "WEB-ALL") == ["by path"] and not (bare / ".cursor/rules").exists()
    assert {path: bare.read(path) for path in files} == files and not bare.json("import")["changes"]
    bare.write({".ai/repo/rules/web/css.md": bare.read(".ai/repo/rules/web/css.md") + "MORE\n"})
    bare.run("generate")
    assert "globs: **/*.css\n" in (text := bare.read("web/.cursor/rules/css.mdc")) and "MORE" in text


def test_a_rule_on_request_can_be_found_among_many_with_paths(repo):
    header = "---\npaths: src/area{0}/**/*.py\ndescription: " + "How this area is written. " * 4 + "\n---\nText\n"
    repo.write({f".ai/repo/rules/area{number}.md": header.format(number) for number in range(36)})
    repo.write({".ai/repo/rules/zz-release.md": "---\non_request: true\ndescription: For releases\n---\nText\n"})
    repo.run("generate")
    assert "`zz-release.md` (when relevant)" in repo.read("AGENTS.md") and " more: " in repo.read("AGENTS.md")
    assert [one["id"] for one in repo.json("rules", "list", "--for", "src/area3/a.py")["rules"]] == [
        "area3",
        "zz-release",
    ]


def test_a_limited_rule_reaches_only_its_providers(repo):
    repo.write({".ai/repo/rules/one.md": "---\nproviders: gemini, claude-code\n---\nLIMITED\n"})
    repo.run("generate")
    assert [len(told(repo, name, "LIMITED")) for name in ("claude-code", "codex", "gemini")] == [1, 0, 1]
    repo.write({".ai/repo/rules/one.md": "---\nproviders: [claude]\n---\nLIMITED\n"})
    assert "rules/one.md: providers: none is named 'claude'" in repo.refusal("generate")


def test_the_reported_bytes_count_the_rules_with_paths_that_reach_every_turn(bare):
    providers = ("claude-code", "cursor", "copilot")
    files = {
        ".cursor/rules/narrow.mdc": "---\nglobs: src/**\n---\nNARROW\n",
        ".cursor/rules/everywhere.mdc": "---\nglobs: **\n---\nEVERYWHERE\n",
        ".claude/rules/importing.md": "---\npaths: src/**\n---\n@../../style.md\n",
        "style.md": "IMPORTED\n",
    }
    init(bare, files, providers)

    def measured():
        files = Files(Reader(str(bare.root)))
        return {name: bytes_every_turn(load_of(files, PROVIDERS[name])) for name in providers}

    before, loads = measured(), bare.json("import")["loads"]
    assert {one["provider"]: one["before"] for one in loads} == before
    assert {one["provider"]: one["after"] for one in loads} == measured()
