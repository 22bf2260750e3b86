"""A provider with forms that no shipped one has needs no change to `generate`."""

import json
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus.generate.slots import Slot, parse_slot

CURRENT = "Everything is current.\n"
HOOKS, SETTINGS, PLUGIN = ".flat/hooks.json", ".slash/settings.json", ".plugin/plugins/majordomus.js"
MINE = {"bash": "mine", "note": "runs before majordomus-session-edit"}
OURS = {"bash": "sh .flat/hooks/majordomus-session-edit", "timeout": 10}


@pytest.fixture
def project(bare):
    bare.prefix = [sys.executable, str(Path(__file__).with_name("made_up.py"))]
    return bare


def round_trip(project, provider, path, theirs):
    """Returns the file's text while the provider is wired."""
    project.write({} if theirs is None else {path: theirs})
    before = project.snapshot()
    project.run("init", "--provider", provider)
    wired = project.snapshot()
    assert [project.run("generate").out for _ in range(2)] == [CURRENT, CURRENT]
    assert project.snapshot() == wired
    project.run("remove")
    assert project.snapshot(".ai") == before
    return wired[path].decode()


@pytest.mark.parametrize("theirs", [None, {}, {"hooks": {"edit": []}}, {"version": 1, "hooks": {"edit": [MINE]}}])
def test_a_flat_hook_entry(project, theirs):
    wired = json.loads(round_trip(project, "flat", HOOKS, None if theirs is None else json.dumps(theirs)))
    assert wired["hooks"]["edit"] == [*(theirs or {}).get("hooks", {}).get("edit", []), OURS]
    assert wired["version"] == 1


def test_a_hand_edit_to_a_flat_hook_entry_is_refused_and_force_mends_it(project):
    project.run("init", "--provider", "flat")
    wired = project.read(HOOKS)
    project.write({HOOKS: wired.replace('"timeout": 10', '"timeout": 20')})
    assert "edited by hand" in project.run("generate", code=1).err
    project.run("generate", "--force")
    assert project.read(HOOKS) == wired


@pytest.mark.parametrize("theirs", [None, '{"tools/mcp": { }}', '{"permission": {"majordomus": {"*": "ask"}}}'])
def test_a_key_with_a_slash(project, theirs):
    wired = json.loads(round_trip(project, "slash", SETTINGS, theirs))
    assert wired["permission"]["majordomus/*"] == "allow"
    assert wired["tools/mcp"] == {"a~1[b]": ["majordomus/peers"]}


def test_a_plugin_file(project):
    assert round_trip(project, "plugin", PLUGIN, None).endswith("edit it there.\nrun()\n")


def test_a_plugin_file_follows_the_policy_and_keeps_a_hand_edit(project):
    project.run("init", "--provider", "plugin")
    wired = project.read(PLUGIN)
    project.policy("providers: {plugin: {hooks: false}}")
    project.write({PLUGIN: wired + "mine()\n"})
    assert "edited by hand" in project.run("generate", code=1).err
    project.write({PLUGIN: wired})
    project.run("generate")
    assert not (project / PLUGIN).exists()


def test_a_clone_that_lacks_the_record_still_removes_them(project):
    project.run("init", "--provider=flat", "--provider=slash", "--provider=plugin")
    (project / ".ai/generated.lock").unlink()
    project.commit()
    clone = project.clone()
    clone.prefix = project.prefix
    clone.run("remove")
    assert clone.snapshot(".ai") == {}


@given(st.lists(st.text("a/~012[]"), min_size=1), st.text("a/~[]"))
def test_any_slot_is_read_back_from_the_record(keys, item):
    slot = Slot(tuple(keys), item)
    assert parse_slot(str(slot)) == slot


@pytest.mark.parametrize(
    ("text", "slot"),
    [
        ("mcpServers/db.local:2", Slot(("mcpServers", "db.local:2"))),
        ("hooks/PreToolUse[majordomus-session-edit]", Slot(("hooks", "PreToolUse"), "majordomus-session-edit")),
    ],
)
def test_the_slots_of_format_1_keep_their_spelling(text, slot):
    assert (parse_slot(text), str(slot)) == (slot, text)
