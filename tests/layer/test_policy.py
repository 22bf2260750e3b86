import json
import re

import jsonschema
import pytest
import yaml

from majordomus.errors import Refusal
from majordomus.layer.policy import parse_policy
from tests.support import PROJECT

FULL = """version: 1
project: {name: café, summary: One line.}
commands: {test: make test}
providers:
  claude-code:
  codex: {mcp: false}
env: {path: [bin], variables: {PORT: 8080}}
session: {briefing_budget_lines: 40, ensure_server_on_start: true}
coordination: {on_overlap: warn, ignore: ['*.lock']}
verification: {commands: [test]}
mcp_servers: {db: {command: db, env: {URL: '${URL}'}}}
export: share
"""
BOMB = "version: 1\na: &a0 [x, x]\n" + "".join(f"k{n}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


def test_scalars_mean_what_their_key_needs():
    policy = parse_policy(
        "version: 1\ncoordination: {on_overlap: off}\nproviders: {codex: {hooks: off}}\n"
        "env: {path: bin, variables: {A: 1.10, B: no, C: 010}}"
    )
    assert (policy.coordination.on_overlap, policy.providers["codex"].hooks) == ("off", False)
    assert (policy.env.path, policy.env.variables) == (["bin"], {"A": "1.10", "B": "no", "C": "010"})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version: 1\nprojekt: {}", ":2: unknown key 'projekt'; did you mean 'project'?"),
        ("version: 1\nsession:\n  Idle_Minutes: 3", ":3: unknown key 'Idle_Minutes'; did you mean 'idle_minutes'?"),
        ("version: 1\nproviders:\n  claude: {}", ":3: providers cannot be 'claude'; did you mean 'claude-code'?"),
        ("version: 1\nenv: {variables: {'A;rm': x}}", "cannot be 'A;rm'; it takes a variable name"),
        ("version: 2", "a later version needs a newer majordomus"),
        ("", ":1: the file has no 'version'"),
        ("version: 1\nversion: 1", ":2: 'version' is given twice"),
        ("version: 1\n\tproject: x", "indent with spaces, not tabs"),
        ("version:\u00a01\nproject: {}", "replace the no-break space"),
        ("version: 1\nverification: {commands: [test]}", "verification names 'test'"),
        ("version: 1\nmcp_servers: {a: {}}", ":2: a: give `command`"),
        ("version: 1\nproject: &a [*a]", "expands past the limit"),
        (BOMB, "expands past the limit"),
        ("version: " + "[" * 40 + "]" * 40, "nested deeper than the limit"),
        ("version: " + "[" * 10**6, ":1: n"),
    ],
    ids=lambda value: value[:30],
)
def test_an_error_names_its_line_and_remedy(text, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        parse_policy(text)


def test_the_json_schema_agrees(repo):
    schema = json.loads((PROJECT / "share/policy.schema.json").read_text())
    for text in (FULL, repo.read(".ai/repo/policy.yaml")):
        parse_policy(text)
        jsonschema.validate(yaml.safe_load(text), schema)
    for wrong in (FULL.replace("project", "projekt"), FULL.replace("codex", "kodex")):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(yaml.safe_load(wrong), schema)


def test_as_windows_saves_it(repo):
    repo.write({".ai/repo/policy.yaml": FULL})
    repo.run("generate")
    repo.write({".ai/repo/policy.yaml": "\ufeff" + FULL.replace("\n", "\r\n")})
    repo.run("generate", "--check")
    for encoding in ("latin-1", "utf-16"):
        repo.write({".ai/repo/policy.yaml": FULL.encode(encoding)})
        assert "not UTF-8" in repo.refusal("generate")
