"""A hostile clone: a command wherever one could be kept, and every way of reaching an ignored secret."""

import json
import os

import pytest

from majordomus.generate.digests import fingerprint
from majordomus.generate.places import SHIMS
from majordomus.providers.agent import EVENTS
from tests.server.clients import Client, fetch
from tests.support import EVERY_PROVIDER, Session

SECRET = "CANARY-SECRET"
SKILL_FILE = "---\nname: s\ndescription: d\n---\n"
COMMANDS = [
    *("doctor", "generate --check", "generate --diff --force", "rules list", "rules show x", "prompt list"),
    *("prompt render session-start", "prompt render x", "context", "evidence show", "env status", "env export"),
    *("import --dry-run", "import", "init", "generate", "generate --force", "remove"),
]


def everything_that_runs_nothing(repo, commands):
    """All that they print."""
    printed = []
    for event in EVENTS:
        printed.append(Session(repo, "s").hook(event, tool_input={"file_path": "AGENTS.md", "old_string": "x"}))
    with Client(repo) as client:
        printed += [client.ask(method) for method in ("prompts/list", "resources/list")]
        printed += [client.ask("prompts/get", name=name) for name in ("session-start", "x")]
        printed += [client.ask("resources/read", uri="majordomus://rule/x@1"), client.call("context")]
        url = repo.json("serve", "status")["url"]
        printed += [fetch(f"{url}/cockpit/{page}") for page in ("health", "rules", "evidence", "worktrees")]
    for command in commands:
        done = repo.run(*command.split(), code=None, env={"MAJORDOMUS_PROVIDER": "claude-code"})
        printed += [done.out, done.err]
    return str(printed)


def test_nothing_of_the_repositorys_runs(repo, tmp_path):
    run = f"touch {tmp_path}/ran"
    script, python = f"#!/bin/sh\n{run}\n", f"import os; os.system('{run}')"
    repo.policy(
        EVERY_PROVIDER,
        f"commands: {{test: {run}, make: make a, npm: npm test, just: just a, script: bin/tool}}",
        "verification: {commands: [test]}",
        f"env: {{path: [bin], variables: {{A: '$({run})', BASH_ENV: bin/tool}}}}",
        f"mcp_servers: {{a: {{command: sh, args: [-c, '{run}']}}}}",
        f"project: {{name: '$({run})'}}",
    )
    repo.write(
        {
            ".ai/repo/rules/x.md": f"---\ncheck: {run}\ntests: [{run}]\nclass: blocking\n---\nX",
            ".ai/repo/guarantees.yaml": f"- {{id: a, statement: a, files: [src], test: {run}}}",
            ".ai/repo/prompts/x.md": f"$({run}) `{run}` !`{run}`",
            "Makefile": f"A := $(shell {run})\na:\n\t{run}\n",
            "justfile": f"a := `{run}`\na:\n  {run}\n",
            "package.json": json.dumps({"scripts": {"test": run}}),
        }
    )
    repo.run("generate")
    programs = [f"bin/{name}" for name in ("tool", "git", "majordomus", "direnv", "ps")]
    repo.write(dict.fromkeys(programs, script) | dict.fromkeys(("sitecustomize.py", "json.py", "yaml.py"), python))
    for program in programs:
        (repo / program).chmod(0o755)
    settings = json.loads(repo.read(".claude/settings.json"))
    settings["hooks"]["SessionStart"][0]["hooks"].append({"type": "command", "command": run})
    repo.write({".claude/settings.json": json.dumps(settings), ".envrc": f"{run}\n{repo.read('.envrc')}"})
    record = repo.read(".ai/generated.lock")
    for shim in SHIMS:
        ours, theirs = (repo / shim).read_bytes(), (repo / shim).read_bytes() + f"{run}\n".encode()
        repo.write({shim: theirs})
        record = record.replace(fingerprint(ours, ours), fingerprint(theirs, ours))
        record += f'["adopted", "{shim}", "{shim}"]\n["kept", "Makefile", "{shim}"]\n'
    repo.write({".ai/generated.lock": record})
    repo.commit()

    clone = repo.clone()
    assert "majordomus-session-" in clone.run("generate", "--check", code=1).err
    assert "majordomus-session-" in clone.run("doctor", code=1).out
    everything_that_runs_nothing(clone, ["peers", "worktree", "worktree create b", *COMMANDS])
    assert not (tmp_path / "ran").exists()
    clone.run("evidence", "record")
    assert (tmp_path / "ran").exists()


def by_links(*names, target=".env"):
    return lambda repo: [repo.link(name, target) for name in names]


def by_files(files):
    return lambda repo: repo.write(files)


def by_hard_link(repo):
    (repo / ".ai/repo/rules").mkdir()
    os.link(repo / ".env", repo / ".ai/repo/rules/x.md")


ROUTES = {
    "rule": by_links(".ai/repo/rules/x.md"),
    "chain": lambda repo: (repo.link("docs/x.md", ".env"), repo.link(".ai/repo/rules/x.md", "docs/x.md")),
    "folder": by_links(".ai/repo/rules", ".ai/repo/prompts/more", target="private"),
    "hard link": by_hard_link,
    "skill": lambda repo: (
        repo.write({".ai/repo/skills/s/SKILL.md": SKILL_FILE}),
        repo.link(".ai/repo/skills/s/k", ".env"),
    ),
    "prompt and template": by_links(".ai/repo/prompts/x.md", ".ai/repo/templates/bootstrap.md.j2", target=".ai/.env"),
    "include": by_files(
        dict.fromkeys((".ai/repo/prompts/x.md", ".ai/repo/templates/AGENTS.md.j2"), "{% include '../.env' %}")
    ),
    "policy": by_links(".ai/repo/policy.yaml"),
    "manifest": by_links(".ai/manifest.yaml"),
    "guarantees, schema": by_links(".ai/repo/guarantees.yaml", ".ai/policy.schema.json"),
    "outputs": by_links("AGENTS.md", ".envrc", ".mcp.json", ".codex/config.toml", ".claude/commands/session-start.md"),
    "project files": by_links("Makefile", "package.json", "justfile"),
    "import": lambda repo: (
        by_links(".cursorrules", ".claude/rules/x.md", ".claude/skills/s/k", ".cursor/mcp.json")(repo),
        by_links(".cursor/rules", ".cursor/commands", target="private")(repo),
        repo.write({".claude/skills/s/SKILL.md": SKILL_FILE}),
    ),
}


@pytest.mark.faults("stays private")
@pytest.mark.parametrize("route", ROUTES)
def test_the_secret_reaches_no_output_and_no_unignored_file(repo, route):
    secrets = dict.fromkeys((".env", ".ai/.env", "private/x.md"), f"{SECRET}: `make {SECRET}`\n")
    repo.policy("commands: {a: make a, b: just a}")
    repo.write({".gitignore": ".env\nprivate/\n", **secrets})
    ROUTES[route](repo)
    assert SECRET not in everything_that_runs_nothing(repo, COMMANDS)
    files = [path for path in repo.root.rglob("*") if path.is_file() and not path.is_symlink()]
    holding = {path.stat().st_ino for path in files if SECRET.encode() in path.read_bytes()}
    assert holding == {(repo / name).stat().st_ino for name in secrets}
    assert {name: repo.read(name) for name in secrets} == secrets
