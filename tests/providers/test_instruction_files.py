"""What an agent reads through its own settings, it still reads after `init`."""

import json

import pytest

from majordomus.providers.registry import PROVIDERS

BLOCK = "majordomus:begin"
EVERYONE = [f"--provider={name}" for name in PROVIDERS]


def fall_back_to(folder, *names):
    (folder / ".codex").mkdir(exist_ok=True)
    (folder / ".codex/config.toml").write_text(f"project_doc_fallback_filenames = {json.dumps(names)}\n")


def warnings(repo):
    return [one["message"] for one in repo.json("doctor")["findings"] if one["check"] == "instructions"]


@pytest.mark.parametrize("name", ["CLAUDE.md", "TEAM GUIDE.md", ".agents.md", ".cursorrules"])
@pytest.mark.parametrize("whose", ["project", "personal"])
def test_codexs_fallback_gets_the_block_and_nothing_hides_it(bare, home, name, whose):
    fall_back_to(bare.root if whose == "project" else home, "missing.md", name)
    bare.write({name: "THEIRS\n"})
    before = bare.snapshot()
    bare.run("init", *EVERYONE)
    assert not (bare / "AGENTS.md").exists() and bare.read(name).count(BLOCK) == 1 and not warnings(bare)
    assert BLOCK in bare.read("CLAUDE.md"), "Cursor and Copilot read this one too"
    bare.run("generate", "--check", env={"CODEX_HOME": f"{home}/a-teammates"})
    bare.run("remove")
    assert bare.snapshot(".ai") == before


def test_a_teammates_settings_change_no_output(repo, home):
    fall_back_to(home, "CLAUDE.md")
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text('{"context": {"fileName": "AGENTS.md"}}')
    before = repo.snapshot()
    (repo / "AGENTS.md").unlink()
    repo.run("generate")
    assert repo.snapshot() == before


def test_a_provider_that_joins_later_or_alone_hides_nothing(bare, home):
    fall_back_to(home, "TEAM.md")
    bare.write({"TEAM.md": "THEIRS\n"})
    bare.run("init", "--provider", "cursor")
    assert not (bare / "AGENTS.md").exists()
    bare.policy("providers: {codex: {bootstrap: TEAM.md}, copilot: {}}")
    bare.run("generate")
    assert not (bare / "AGENTS.md").exists() and BLOCK in bare.read("CLAUDE.md")


def test_a_new_file_does_not_come_before_the_fallback(bare):
    fall_back_to(bare.root, "CLAUDE.md", "TEAM.md")
    bare.write({"TEAM.md": "THEIRS\n"})
    bare.run("init", "--provider", "codex", "--provider", "claude-code")
    assert not (bare / "CLAUDE.md").exists() and BLOCK in bare.read(".claude/CLAUDE.md")


@pytest.mark.parametrize("names", [["GEMINI.md", "TEAM.md"], ["Makefile"]])
def test_where_no_file_will_do_the_remedy_works(bare, names):
    fall_back_to(bare.root, *names)
    bare.write({names[-1]: "THEIRS\n"})
    assert "rename it to AGENTS.md" in bare.refusal("init", *EVERYONE)
    (bare / names[-1]).rename(bare / "AGENTS.md")
    bare.run("init", *EVERYONE)


def test_the_policy_cannot_send_the_block_to_a_script(repo):
    repo.policy("providers: {codex: {bootstrap: .envrc}}")
    assert "instruction file" in repo.refusal("generate")


def test_doctor_tells_a_teammate_whose_codex_does_not_read_the_block(bare, home):
    fall_back_to(home, "CLAUDE.md")
    bare.write({"CLAUDE.md": "THEIRS\n"})
    bare.run("init", "--provider", "codex")
    (home / ".codex/config.toml").unlink()
    assert "project_doc_fallback_filenames" in warnings(bare)[0]
    bare.write(
        {".codex/config.toml": 'project_doc_fallback_filenames = ["CLAUDE.md"]\n' + bare.read(".codex/config.toml")}
    )
    assert not warnings(bare)


def test_doctor_sees_that_our_file_hides_the_fallback(repo, home):
    repo.write({"TEAM.md": "THEIRS\n"})
    fall_back_to(home, "TEAM.md")
    assert "set `bootstrap: TEAM.md` for codex" in warnings(repo)[0]
    repo.policy("providers: {codex: {bootstrap: TEAM.md}, cursor: {}}")
    repo.run("generate")
    assert not warnings(repo) and not (repo / "AGENTS.md").exists()


@pytest.mark.parametrize(("name", "reads"), [("AGENTS.md", "AGENTS.md"), ("CONTEXT.md", "GEMINI.md")])
def test_geminis_personal_file_name(bare, home, name, reads):
    (home / ".gemini").mkdir()
    (home / ".gemini/settings.json").write_text(json.dumps({"context": {"fileName": name}}))
    bare.run("init", "--provider", "codex", "--provider", "gemini")
    assert [file for file in (name, "GEMINI.md") if (bare / file).exists()] == [reads]
    bare.run("generate", "--check", env={"GEMINI_CLI_HOME": f"{home}/a-teammates"})
