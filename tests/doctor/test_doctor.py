import os

import pytest

PROJECT_FILES = {
    "Makefile": "include more.mk\nbuild: ; true\ndocs-%:\n\ttrue\n",
    "more.mk": "lint:\n\ttrue\n",
    "justfile": "fmt:\n  true\nalias f := fmt\n",
    "web/package.json": '{"scripts": {"dev": "x"}}',
    "scripts/plain.sh": "",
}


def problems(repo):
    repo.run("generate")
    found = repo.json("doctor", "--repository-only", code=None)["findings"]
    return [(one["status"], one["message"]) for one in found if one["status"] != "passed"]


def test_good_commands_raise_no_alarm(repo):
    repo.write(PROJECT_FILES | {"bin/just": ""})
    (repo / "bin/just").chmod(0o755)
    repo.policy("env: {path: [bin]}")
    good = [
        "make -j 4 build lint docs-html V=1",
        "just f",
        "cd web && npm run dev -- -x",
        "A=1 sh scripts/plain.sh 2>&1 | cat",
    ]
    repo.policy(f"commands: {{{', '.join(f'c{number}: {command!r}' for number, command in enumerate(good))}}}")
    spans = [
        "make",
        "make <target>",
        "foo(bar)",
        "majordomus",
        "x = 'y",
        "./src",
        "npm install",
        "majordomus rules show ID",
    ]
    fenced = "```python\nmake = 1\nmake nothing\n```\n```console\n$ make build\nmake nothing\n```\n"
    repo.write({"AGENTS.md": repo.read("AGENTS.md") + " ".join(f"`{span}`" for span in spans) + "\n" + fenced})
    assert problems(repo) == []


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("make biuld", "failed", "there is no make target 'biuld'; did you mean 'build'?"),
        ("just fmt && just lint", "failed", "there is no just recipe 'lint'"),
        ("cd web && npm test", "failed", "there is no package.json script 'test'"),
        ("cd nowhere && make", "failed", "there is no folder nowhere"),
        ("./scripts/plain.sh", "failed", "is not executable"),
        ("bash scripts/gone.sh", "failed", "scripts/gone.sh does not exist"),
        ("no-such-program", "failed", "is not on PATH"),
        ("bazel test", "warning", "bazel is not on PATH"),
    ],
)
def test_a_policy_command_that_does_not_resolve(repo, command, status, cause):
    repo.write(PROJECT_FILES)
    repo.policy(f"commands: {{test: {command}}}")
    assert [found for found, message in problems(repo) if cause in message] == [status]


def test_a_hand_written_command_is_only_a_warning(repo):
    repo.write(PROJECT_FILES | {"CLAUDE.md": (text := repo.read("CLAUDE.md")) + "Run `make gone`.\n"})
    ((status, message),) = problems(repo)
    assert status == "warning" and message.startswith(f"CLAUDE.md:{text.count(chr(10)) + 1}: `make gone`")


def test_stale_files_fail_and_an_edited_shim_is_not_run(repo):
    repo.write({".claude/hooks/majordomus-session-start": "touch ran"})
    assert "edited by hand" in repo.run("doctor", code=1).out and not (repo / "ran").exists()
    (repo / ".claude/hooks/majordomus-session-start").unlink()
    assert "out of date: .claude/hooks/majordomus-session-start; run" in repo.run("doctor", code=1).out


def test_each_hook_is_really_run_and_leaves_no_session(repo, home):
    assert repo.run("doctor").out.count("6 hooks run") == 3 and not repo.peers()
    (home / "majordomus").write_text("#!/bin/sh\nexit 1\n")
    (home / "majordomus").chmod(0o755)
    assert "does not reach majordomus" in repo.run("doctor", code=1, env={"PATH": f"{home}:{os.defpath}"}).out
    assert "majordomus is not on PATH" in repo.run("doctor", env={"PATH": os.defpath}).out


def test_it_says_when_a_personal_file_hides_the_bootstrap(bare):
    bare.write({"AGENTS.md": "Mine."})
    bare.run("init", "--provider", "claude-code")
    bare.write({"CLAUDE.local.md": "Also mine."})
    assert "CLAUDE.local.md stops Claude Code from reading AGENTS.md" in bare.run("doctor", "--repository-only").out
