"""The model of what each agent loads, against what the real agents send."""

import re
from collections import Counter

import pytest

from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.loads.model import bytes_every_turn, load_of
from majordomus.providers.registry import PROVIDERS
from tests.agents.harness import AGENTS
from tests.loads.marked import marked_files


def marks(*texts):
    return Counter(re.findall(r"MARK_\w+", "\n".join(texts)))


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_sends_what_the_model_and_doctor_say(bare, launch, name):
    bare.write(marked_files())
    bare.commit()
    # Our hooks and server add nothing to the files, and would slow each run.
    bare.run("init", f"--provider={name}")
    bare.policy(f"providers: {{{name}: {{hooks: false, mcp: false}}}}")
    bare.run("generate")
    findings = bare.json("doctor", "--repository-only", code=None)["findings"]
    (report,) = (one["message"] for one in findings if (one["check"], one["status"]) == (name, "passed"))
    agent, started = launch(name, bare), bare / "started"
    for folder in (".", "pkg"):
        load = load_of(Files(Reader(str(bare.root))), PROVIDERS[name], folder, personal=True)
        earlier = len(agent.requests)
        agent.script(agent.read(bare / "pkg/deep/a.py"))
        agent.run("go", bare / folder)
        first, after_reading = (request.text for request in agent.requests[earlier : earlier + 2])

        always = [one for one in load if one.when == "always"]
        assert marks(first) == marks(*(one.text for one in always))
        assert [line for one in always for line in one.text.split("\n") if line not in first and "@" not in line] == []
        assert marks(after_reading) - marks(first) == marks(*(one.text for one in load if one.when == "by path"))
        offered = {one.name for one in load if one.kind == "skill" and one.when == "on request" and not one.paths}
        assert set(re.findall(r"(?:^- |<name>)(marked-[a-z-]+)", first, re.MULTILINE)) == offered
        assert set(started.read_text().split()) == {one.name for one in load if one.kind == "server"}
        started.unlink()
        if folder == ".":
            assert report.startswith(f"loads {bytes_every_turn(load):,} bytes on every turn")
