import pytest
import yaml

from majordomus.providers.registry import PROVIDERS

LAYER = ".ai/repo/skills"


def skill(name, extra="", body="Steps."):
    return f"---\nname: {name}\ndescription: About {name}\n{extra}---\n{body}\n"


def imported(repo, files, providers=PROVIDERS):
    """The notes, by original. It also holds what every import must: same bytes, and nothing more to do."""
    repo.write(files)
    repo.run("init", *(f"--provider={name}" for name in providers))
    found = repo.json("import")["found"]
    assert {path: repo.read(path) for path in files if not path.endswith(".json")}.items() <= files.items()
    assert not repo.json("import")["changes"]
    repo.run("generate", "--check")
    return {one["source"]: one.get("note") or one["result"] for one in found}


def given_back(repo, files):
    repo.run("remove")
    return repo.snapshot(".ai") == {path: text.encode() for path, text in files.items()}


def homes(repo, name):
    ending = f"/skills/{name}/SKILL.md"
    return {path.removesuffix(ending) for path in repo.snapshot(".ai") if path.endswith(ending)}


def test_a_skill_in_an_agents_own_folder_stays_its_one_copy_and_follows_the_layer(bare):
    files = {".gemini/skills/g/SKILL.md": skill("g"), ".codex/skills/c/SKILL.md": skill("c")}
    imported(bare, files)
    assert homes(bare, "g") == homes(bare, "c") == {".claude", ".codex", ".gemini"}
    bare.write({f"{LAYER}/g/SKILL.md": skill("g", body="NEW")})
    bare.run("generate")
    assert given_back(bare, files | {".gemini/skills/g/SKILL.md": skill("g", body="NEW")})


def test_nothing_manual_off_or_binding_is_widened(bare):
    files = {
        ".claude/skills/manual/SKILL.md": skill("manual", "disable-model-invocation: true\n"),
        ".codex/skills/asked/SKILL.md": skill("asked"),
        ".codex/skills/asked/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
        ".agents/skills/tools/SKILL.md": skill("tools", "allowed-tools: Bash\n"),
        ".agents/skills/runs/SKILL.md": skill("runs", body="See !`make`"),
        ".claude/skills/off/SKILL.md": skill("off"),
        ".claude/settings.json": '{"permissions": {"deny": ["Skill(off)"]}}',
        ".claude/commands/fix.md": "Fix it\n",
        ".gemini/skills/fix/SKILL.md": skill("fix"),
        ".claude/skills/theirs/SKILL.md": skill("theirs", "providers: [aws]\n"),
    }
    notes = imported(bare, files)
    assert homes(bare, "manual") == homes(bare, "asked") == {".claude", ".codex"}
    assert "allow_implicit_invocation: false" in bare.read(".codex/skills/manual/agents/openai.yaml")
    assert "disable-model-invocation: true" in bare.read(".claude/skills/asked/SKILL.md")
    assert "not for Gemini CLI" in notes[".claude/skills/manual"]
    assert homes(bare, "tools") == homes(bare, "runs") == {".agents"}
    assert homes(bare, "off") == homes(bare, "theirs") == {".claude"}
    assert homes(bare, "fix") == {".gemini"}
    assert notes[".claude/skills/theirs"] == "left"

    line = notes[".agents/skills/tools"].split("`")[-2]
    bare.write({f"{LAYER}/tools/SKILL.md": bare.read(f"{LAYER}/tools/SKILL.md").replace(f"{line}\n", "")})
    bare.run("generate")
    assert homes(bare, "tools") == {".agents", ".claude"}
    assert given_back(bare, files)


def test_namesakes_and_nested_skills_keep_their_places(bare):
    files = {
        ".claude/skills/x/SKILL.md": skill("x", body="ONE"),
        ".github/skills/x/SKILL.md": skill("x", body="TWO"),
        ".gemini/skills/x/SKILL.md": skill("x", body="THREE"),
        "pkg/.claude/skills/x/SKILL.md": "# Build the package\n",
    }
    imported(bare, files)
    assert homes(bare, "x") == {".claude", ".github", ".gemini", "pkg/.claude", "pkg/.agents"}
    header = yaml.safe_load(bare.read("pkg/.agents/skills/x/SKILL.md").split("---")[1])
    assert header == {"name": "x", "description": "Build the package"}
    assert given_back(bare, files)


def test_a_skill_that_two_folders_share_by_a_link_stays_one(bare):
    bare.write({".claude/skills/.gitkeep": ""})
    (bare / ".claude/skills/x").symlink_to("../../.agents/skills/x")
    imported(bare, {".agents/skills/x/SKILL.md": skill("x", "disable-model-invocation: true\n")})
    assert [path.name for path in (bare / ".agents/skills/x").iterdir()] == ["SKILL.md"]


def test_one_skill_under_two_names_reaches_no_agent_twice(bare):
    text = skill("ship")
    files = {".claude/skills/ship/SKILL.md": text, ".gemini/skills/go/SKILL.md": text.replace("name: ship", "name: go")}
    notes = imported(bare, files, ["claude-code", "gemini"])
    assert "the same skill as `go`" in notes[".claude/skills/ship"]
    assert (homes(bare, "ship"), homes(bare, "go")) == ({".claude"}, {".gemini"})


def test_heavy_descriptions_stay_with_their_agent(bare):
    files = {f".claude/skills/s{n}/SKILL.md": f"---\nname: s{n}\ndescription: {'d' * 1000}\n---\n" for n in range(11)}
    notes = imported(bare, files, ["claude-code", "gemini"])
    assert "11 kB to Gemini CLI's every turn" in notes[".claude/skills/s0"]
    assert homes(bare, "s0") == {".claude"}


def test_the_layers_keys_choose_the_folders_and_reach_no_agent(bare):
    keys = {"g": "providers:\n  - gemini\n", "c": "providers: [codex, copilot]\n", "m": "manual: true\n", "all": ""}
    bare.write({f"{LAYER}/{name}/SKILL.md": skill(name, extra) for name, extra in keys.items()})
    bare.write({f"{LAYER}/m/agents/openai.yaml": "policy:\n  allow_implicit_invocation: true\ninterface: {a: b}\n"})
    bare.run("init", *(f"--provider={name}" for name in PROVIDERS))
    assert {name: homes(bare, name) for name in keys} == {
        "g": {".gemini"},
        "c": {".codex", ".github"},
        "m": {".claude", ".codex"},
        "all": {".claude", ".agents"},
    }
    assert bare.read(".gemini/skills/g/SKILL.md") == skill("g")
    switches = yaml.safe_load(bare.read(".codex/skills/m/agents/openai.yaml"))
    assert switches == {"policy": {"allow_implicit_invocation": False}, "interface": {"a": "b"}}


@pytest.mark.parametrize("line", ["under: ../out", "under: .git", "called: a/b", "manual: maybe", "folders: [src]"])
def test_a_bad_key_is_refused_by_name(repo, line):
    repo.write({f"{LAYER}/x/SKILL.md": skill("x", f"{line}\n")})
    assert f"SKILL.md: {line.partition(' ')[0]}" in repo.refusal("generate")


def test_a_skill_that_is_manual_by_a_loose_spelling_reaches_agents_with_the_strict_one(bare):
    bare.write({f"{LAYER}/m/SKILL.md": skill("m", "disable-model-invocation: yes\n")})
    bare.run("init")
    copy = bare.read(".claude/skills/m/SKILL.md")
    assert "disable-model-invocation: true" in copy and "yes" not in copy
