"""What the paths that somebody waits on may import."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from majordomus.channel import PROBE
from majordomus.generate.worker import forked_worker
from majordomus.layer.loose_yaml import GLOB_KEYS
from majordomus.providers.agent import EVENTS
from majordomus.providers.registry import PROVIDERS
from tests.support import imported_modules

CLIENT = {"majordomus", "majordomus.entry", "majordomus.channel", "majordomus.capture"}
BUILT_IN = {"gc", "_socket"}
SERVERS_LIBRARIES = {"mcp", "fastapi", "starlette", "pydantic", "uvicorn", "anyio", "asyncio"}
HEAVY = {"click", "yaml", "jinja2", "msgspec", *SERVERS_LIBRARIES}
PAYLOAD = json.dumps(
    {"session_id": "one", "cwd": ".", "hook_event_name": "PostToolUse", "tool_input": {"file_path": "src/app.py"}}
)


def imported(repo, *arguments, stdin=""):
    repo.run(*arguments, stdin=stdin)  # The first call fills the policy's cache.
    return imported_modules(repo.run(*arguments, stdin=stdin, env={"PYTHONPROFILEIMPORTTIME": "1"}).err)[0]


def imported_by_hook(repo, event):
    return repo.run("capture", "session", "--provider", "claude-code", "--event", event, stdin=PAYLOAD).imported


def test_a_hook_that_the_server_answers_loads_only_the_client(repo):
    # Not the console script: the one that an older pip writes imports `re`, which would hide our use of it.
    command = [sys.executable, "-X", "importtime", "-c", "from majordomus.entry import main; main()"]
    with repo.server():
        for event in EVENTS:
            hook = [*command, "capture", "session", "--provider", "claude-code", "--event", event]
            done = subprocess.run(hook, cwd=repo.root, input=PAYLOAD, capture_output=True, text=True, check=True)
            assert imported_modules(done.stderr)[0] - BUILT_IN == CLIENT


@pytest.mark.parametrize("event", EVENTS)
def test_a_hook_that_answers_itself(repo, event):
    repo.session("one")
    found = imported_by_hook(repo, event)
    assert "sqlite3" in found and not found & {"hashlib", "socket", *HEAVY}
    assert ("majordomus.lifecycle.starting" in found) == (event in ("start", "prompt"))
    assert event != "edit" or not found & {"subprocess", "majordomus.lifecycle.closing"}


def test_a_probe_loads_only_the_client(repo):
    done = repo.run("capture", "session", "--provider", "claude-code", "--event", "start", stdin=PROBE)
    assert done.out == '{"majordomus_probe": "claude-code start"}\n'
    assert {name for name in done.imported if "majordomus" in name} == CLIENT


def test_help_loads_no_command(repo):
    assert not imported(repo, "--help") & {"sqlite3", "yaml", "msgspec"}


def test_reading_rules_loads_no_provider_yet_knows_their_keys(repo):
    repo.write({".ai/repo/rules/sql.md": "---\npaths: *.sql\n---\nQuote names.\n"})
    assert "majordomus.providers.registry" not in imported(repo, "check")
    assert {"paths", *(one.rules.paths_key for one in PROVIDERS.values() if one.rules)} == GLOB_KEYS


def test_the_relay_and_env_export(repo):
    repo.run("serve", "ensure")
    before_its_first_reply = imported(repo, "mcp")
    assert "json" in before_its_first_reply and not before_its_first_reply & {"socket", "subprocess", "sqlite3"}
    relay = imported(repo, "mcp", stdin=json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}))
    assert "socket" in relay and not relay & HEAVY
    export = imported(repo, "env", "export", "--shell", "direnv")
    assert "socket" in export and not export & {"sqlite3", "hashlib", "subprocess", "traceback", *HEAVY}


def test_prompt_render(repo):
    found = imported(repo, "prompt", "render", "session-start")
    assert "jinja2" in found and not found & {"click", "yaml", "msgspec", "sqlite3"}


def test_generate_loads_jinja2_only_when_a_template_or_its_values_have_changed(repo):
    assert not imported(repo, "generate") & {"click", "jinja2", "sqlite3"}
    repo.write({".ai/repo/templates/bootstrap.md.j2": "{% include 'part' %}"})
    for text in ("FIRST", "SECOND"):
        repo.write({".ai/repo/part": text, ".ai/repo/prompts/p.md": f"{{{{ '{text}' }}}}"})
        repo.run("generate")
        assert text in repo.read("AGENTS.md") and text in repo.read(".claude/commands/p.md")


def test_a_first_generate_renders_the_same_in_its_worker(repo):
    repo.write({".ai/repo/prompts/p.md": "{{ 'é' * 2 }}"})
    repo.run("generate")
    shutil.rmtree(f"{repo.root}/.git/majordomus/cache")
    assert "Everything is current" in repo.run("generate").out


def test_a_dead_worker_leaves_the_job_to_its_parent():
    with forked_worker(prepare=lambda: os._exit(1), job=str) as worker:
        assert worker.ask("first") is None and worker.ask("second") is None


def test_no_command_imports_the_servers_libraries(repo):
    found = imported(repo, "doctor", "--repository-only")
    assert "click" in found and not found & SERVERS_LIBRARIES
