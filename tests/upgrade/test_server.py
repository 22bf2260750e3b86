"""An upgrade while the server of release 0.1.0 is running, with an agent attached to it."""

import json

import pytest

from majordomus import __version__
from tests.server.clients import Client
from tests.support import Session, eventually


@pytest.fixture
def attached(bare, old, not_upgraded):
    """The MCP client of an agent that was started before the upgrade."""
    old(bare, "init", "--provider", "claude-code")
    bare.commit()
    with Client(bare, env=not_upgraded) as client:
        client.call("decision", what="BEFORE", why="it was so")
        assert json.loads(old(bare, "serve", "status", "--format", "json"))["version"] == "0.1.0"
        yield client


def decided(listing):
    return {one["what"] for one in listing["decisions"]}


def test_the_next_session_replaces_the_server(bare, attached):
    assert bare.json("serve", "status", code=None)["state"] == "outdated"
    session = bare.session("new")
    assert "BEFORE" in session.briefing
    eventually(lambda: bare.json("serve", "status", code=None)["state"] == "ready")
    attached.call("decision", what="AFTER", why="the agent was not restarted")
    assert decided(bare.json("decision")) == {"BEFORE", "AFTER"}
    assert bare.json("serve", "status")["version"] == __version__
    session.announce("work", "src")
    assert session.edit("src/app.py")[1]
    assert bare.sql("SELECT path FROM edits") == [("src/app.py",)]


def test_the_old_server_is_harmless_until_a_new_client_replaces_it(bare, attached):
    bare.run("task", "add", "PLANNED")
    assert "BEFORE" in Session(bare, "under-way").told("prompt")
    assert "newer release" in attached.call("decision", what="REFUSED", why="the database has moved on")
    with Client(bare) as client:
        assert [task["intent"] for task in client.call("task_list")["tasks"]] == ["PLANNED"]
    assert decided(attached.call("decisions")) == {"BEFORE"}
