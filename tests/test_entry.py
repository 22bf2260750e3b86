"""What the paths that somebody waits on may import."""

import json
import re

import pytest

LEAN = {
    *("__future__", "gc", "json", "re", "enum", "types", "operator", "keyword", "reprlib", "functools", "itertools"),
    *("collections", "copyreg", "sqlite3", "datetime", "math", "select", "fcntl", "errno", "warnings", "majordomus"),
    "hashlib",
}


def imported(repo, *arguments, stdin=""):
    def names(text):
        return set(re.findall(r"\| +([a-z]\w*)[\w.]*$", text, re.MULTILINE))

    repo.run(*arguments, stdin=stdin)  # The first call fills the policy's cache.
    report = repo.run(*arguments, stdin=stdin, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    return names(report.partition("| site\n")[2])


@pytest.mark.parametrize("event", ["start", "prompt", "edit", "compact", "end"])
def test_hooks(repo, event):
    repo.session("one")
    payload = json.dumps({"session_id": "one", "cwd": ".", "tool_input": {"file_path": "src/app.py"}})
    found = imported(repo, "capture", "session", "--provider", "claude-code", "--event", event, stdin=payload)
    assert {"sqlite3"} <= found <= LEAN


def test_the_relay_and_env_export(repo):
    repo.run("serve", "ensure")
    for arguments in (["mcp"], ["env", "export", "--shell", "direnv"]):
        assert {"json"} <= imported(repo, *arguments) <= LEAN - {"sqlite3"}


def test_prompt_render(repo):
    found = imported(repo, "prompt", "render", "session-start")
    assert "jinja2" in found and not found & {"click", "yaml", "msgspec", "sqlite3", "subprocess"}


def test_generate_loads_jinja2_only_when_a_template_or_its_values_have_changed(repo):
    assert not imported(repo, "generate") & {"click", "jinja2", "sqlite3"}
    repo.write({".ai/repo/templates/bootstrap.md.j2": "{% include 'part' %}"})
    for text in ("FIRST", "SECOND"):
        repo.write({".ai/repo/part": text, ".ai/repo/prompts/p.md": f"{{{{ '{text}' }}}}"})
        repo.run("generate")
        assert text in repo.read("AGENTS.md") and text in repo.read(".claude/commands/p.md")


def test_no_command_imports_the_servers_libraries(repo):
    found = imported(repo, "doctor", "--repository-only")
    assert "click" in found and not found & {"mcp", "fastapi", "pydantic", "uvicorn"}
