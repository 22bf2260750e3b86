"""What the manual of release 0.1.0 offers is still there."""

import re
import shlex

from tests.server.clients import Client, open_request
from tests.support import PROJECT

# The manual's examples name these.
LAYER = {
    ".ai/repo/rules/style.md": "Be plain.\n",
    ".ai/repo/guarantees.yaml": "guarantees:\n"
    "  - {id: session-start-prompt, statement: It holds., files: [src], test: 'true'}\n",
    "src/app.py": "one\n",
}


def commands(release):
    """Each command, with its options, their choices and its arguments."""
    sections = (release / "docs/commands.md").read_text().split("\n### majordomus ")[1:]
    found = {}
    for section in sections:
        options = "\n".join(re.findall(r"(?m)^  (--\S.*?)(?:  |$)", section))
        found[section.partition("\n")[0]] = set(re.findall(r"--[\w-]+|(?<=[\[|])[a-z-]+(?=[|\]])", options))
    return found


def capabilities(release):
    """Each name, whether it is a tool, its route, its arguments, and those that are required."""
    row = r"(?m)^\| (\w+) \| \w+ \| (yes|) \| `(.+?)` \| (.*?) \|"
    rows = re.findall(row, (release / "docs/capabilities.md").read_text())
    return {
        name: (tool, route, set(re.findall(r"\w+", arguments)), set(re.findall(r"\*\*(\w+)", arguments)))
        for name, tool, route, arguments in rows
    }


def test_every_command_keeps_its_options(first_release):
    then, now = commands(first_release), commands(PROJECT)
    assert {"--outcome", "abandoned", "--task"} < then["finish"]
    assert {name: lost for name in then if (lost := then[name] - now.get(name, set()))} == {}


def test_every_tool_and_route_takes_the_same_calls(first_release):
    then, now = capabilities(first_release), capabilities(PROJECT)
    assert len(then) == 20
    for name, (tool, route, arguments, required) in then.items():
        new_tool, new_route, new_arguments, new_required = now[name]
        assert (new_tool or not tool) and new_route == route, name
        assert new_arguments >= arguments and new_required <= required, name


def test_its_examples_and_routes_work(bare, old, first_release):
    bare.write(LAYER)
    old(bare, "init", "--provider", "claude-code", "--provider", "codex")
    bare.commit()
    bare.git("clone", "-q", "--bare", ".", "../remote.git")
    bare.git("remote", "add", "origin", "../remote.git")
    for number in range(2):  # The examples answer question 3.
        old(bare, "question", "add", f"Question {number}?")
    for number in (1, 2):
        bare.run("question", "answer", number, "Yes")
    bare.session("12")

    manual = (first_release / "docs/commands.md").read_text()
    examples = re.findall(r'(?m)^  (?:\w+ "\$\()?majordomus (?!\[)(.+?)(?:\)")?$', manual)
    assert len(examples) > 25
    for example in dict.fromkeys(examples):
        example, _, piped = example.partition(" < ")
        notes = "# Objective\na\n# Current State\nb\n# Next Action\nc\n" if piped else ""
        # There is one task, and it is number 1.
        words = shlex.split(example.replace("--task 3", "--task 1"))
        bare.run(*words, stdin=notes, session="12", env={"SHELL": "/bin/bash"})
        bare.commit()

    url = bare.json("serve", "ensure")["url"].rstrip("/")
    given = {"briefing": "?session=12", "session": "?session=12", "rule": "?id=style", "overlap": "?scope=src"}
    with Client(bare) as client:
        listed = {tool["name"] for tool in client.ask("tools/list")["tools"]}
    for name, (tool, route, *_) in capabilities(first_release).items():
        assert name in listed or not tool
        if route.startswith("GET"):
            with open_request(f"{url}/api/v1/{name}{given.get(name, '')}") as response:
                assert response.status == 200, name
