"""`init --local`: a layer in git's own folder, and each way in which it ends."""

import os
import pty
import subprocess
import urllib.request
from pathlib import Path

import pytest

from majordomus.daemon.lease import Lease
from majordomus.generate.rendering import render
from majordomus.providers.registry import PROVIDERS
from tests.support import MAJORDOMUS, Repo, needs

LAYER = ".git/.ai"
POLICY = f"{LAYER}/repo/policy.yaml"
RULE = f"{LAYER}/repo/rules/money.md"
FOREIGN = {".ai/manifest.yaml": "name: other\n", ".ai/repo/rules/theirs.md": "Theirs.\n"}
AS_WRAPPER = {"MAJORDOMUS_PROVIDER": "claude-code"}


def quietly_local(repo, *options, **keywords):
    done = repo.run("init", "--local", *options, **keywords)
    with open(repo.state.parent / ".ai/repo/policy.yaml", "a") as policy:
        policy.write("session: {ensure_server_on_start: false}\n")
    return done


@pytest.fixture
def plain(bare):
    bare.write({"src/app.py": "one\n", "CLAUDE.md": "Ours.\n"})
    bare.commit()
    return bare


@pytest.fixture
def local(plain):
    quietly_local(plain)
    plain.write({RULE: "---\npaths: [src]\ntests: ['test -d src']\n---\nCount in cents.\n"})
    return plain


def test_it_changes_no_file_and_twice_changes_nothing(plain):
    before = plain.snapshot()
    said = plain.run("init", "--local", folder="src").out
    assert str(plain / POLICY) in said and "agents setup --write" in said
    policy = plain.read(POLICY)
    assert all(f"  {name}: {{}}" in policy for name, one in PROVIDERS.items() if one.hooks)
    assert "nothing changed" in plain.run("init", "--local").out
    assert "is valid" in plain.run("generate").out
    assert plain.json("generate", "--check")["changes"] == []
    assert "majordomus init" in plain.refusal("import")
    assert (plain.snapshot(), plain.read(POLICY)) == (before, policy)
    assert plain.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("kind", ["linked", "of a bare repository", "submodule"])
def test_any_kind_of_checkout_can_have_one(plain, tmp_path, kind):
    if kind == "linked":
        checkout = plain.worktree("side")
    elif kind == "submodule":
        outer = Repo.create(tmp_path / "outer")
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", plain.root, "inner")
        checkout = Repo(outer / "inner")
    else:
        checkout = plain.clone("--bare").worktree("side")
    quietly_local(checkout, folder="src")
    assert "Majordomus briefing" in checkout.session("s").briefing
    assert checkout.git("status", "--porcelain", "--ignored") == ""
    checkout.run("remove")
    assert checkout.session("t").briefing == ""


def test_a_task_goes_from_the_plan_to_the_trunk(local):
    local.run("task", "add", "cents", "--scope", "src")
    side = Repo(local.run("worktree", "create", "side").out.strip())
    session = side.session("s")
    assert "majordomus rules show money" in session.run("task", "next").out
    assert side.json("rules", "show", "money")["file"] == str(local / RULE)
    assert "MAJORDOMUS_ROOT" in side.run("env", "export", "--shell", "bash").out
    assert [one["verdict"] for one in side.json("evidence", "record")["guarantees"]] == ["proven"]
    local.write({RULE: local.read(RULE) + "Always.\n"})
    assert [one["verdict"] for one in side.json("evidence", "show")["guarantees"]] == ["stale"]
    session.edit("src/app.py")
    side.commit()
    session.run("check")
    session.run("finish", "--outcome", "completed")
    local.run("land", "1")
    assert local.read("src/app.py") == "changed\n"


def test_messages_give_the_real_path_beside_another_tools_folder(plain):
    plain.write(FOREIGN)
    for command in ("init", "generate", "peers"):
        assert "another tool's" in (error := plain.refusal(command)) and "init --local" in error
    quietly_local(plain)
    assert "another tool's" in plain.refusal("init")
    assert f"{plain / LAYER}/repo/rules/" in plain.run("rules", "list").out
    with plain.server():
        lease = Lease.read(str(plain.state))
        for page in ("rules", "evidence"):
            request = urllib.request.Request(
                f"{lease.url}/cockpit/{page}", headers={"Authorization": f"Bearer {lease.key}"}
            )
            assert f"{LAYER}/repo/" in urllib.request.urlopen(request).read().decode()
    plain.write({f"{LAYER}/repo/prompts/p.md": "{% include 'gone' %}"})
    assert f"no file {plain / LAYER}/repo/gone" in plain.refusal("prompt", "render", "p")
    plain.write({POLICY: "version: 1\nnonsense: 1\n"})
    assert f"{plain / POLICY}:2" in plain.refusal("generate")


@pytest.mark.parametrize("manifest", ["\ufeffschema: ai-repository/v2\r\n", "schema: [ai-repository/v1\n", ""])
def test_a_broken_manifest_of_ours_is_not_taken_for_another_tools(repo, manifest):
    repo.write({".ai/manifest.yaml": manifest})
    assert repo.refusal("generate").startswith("majordomus: .ai/manifest.yaml:")
    assert "a layer of its own" in repo.refusal("init", "--local")


def test_links_stay_in_the_layer_and_the_checkout_is_still_guarded(local):
    local.write(
        {".gitignore": ".ai/\n", **FOREIGN, ".ai/key": "k\n", f"{LAYER}/repo/prompts/p.md": "@.ai/key @CLAUDE.md"}
    )
    assert local.run("prompt", "render", "p").out == "\\@.ai/key @CLAUDE.md\n"
    local.link(f"{LAYER}/repo/rules/config.md", ".git/config")
    assert "leads outside" in local.refusal("rules", "list")


def test_doctor_warns_of_what_cannot_be_delivered(local):
    def warnings():
        findings = local.json("doctor", "--repository-only")["findings"]
        return [one for one in findings if one["status"] != "passed"]

    assert warnings() == []
    assert "direnv" not in local.run("doctor").out
    local.write(
        {
            POLICY: local.read(POLICY) + "env: {path: [bin]}\nexport: share\nmcp_servers: {db: {command: db}}\n",
            f"{LAYER}/repo/skills/a/SKILL.md": "---\ndescription: A\n---\n",
            f"{LAYER}/repo/templates/bootstrap.md.j2": "Mine.\n",
        }
    )
    assert [one["check"] for one in warnings()] == ["local"] * 5


def test_init_moves_it_in_with_edits_and_state(local):
    script = f"{LAYER}/repo/skills/a/run.sh"
    local.write({script: "true\n", f"{LAYER}/repo/skills/a/SKILL.md": "---\ndescription: A\n---\n"})
    (local / script).chmod(0o755)
    local.run("task", "add", "cents", "--scope", "src")
    local.run("check", code=0)
    assert "has moved" in local.run("init", env={"PATH": f"{Path(MAJORDOMUS).parent}:/usr/bin:/bin"}).out
    assert not (local / LAYER).exists() and os.access(local / ".ai/repo/skills/a/run.sh", os.X_OK)
    assert (local / ".claude/rules/money.md").exists() and not (local / ".gemini").exists()
    assert not any(b".git/.ai" in content for content in local.snapshot().values())
    local.run("generate", "--check")
    assert ".ai/repo/rules/money.md" in local.session("s").run("task", "next").out


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({RULE: "Use ghp_" + "a1B2c3D4e5F6" * 3 + "\n"}, "credential"),
        ({".ai/repo/rules/money.md": "Other.\n"}, "in the way"),
        ({".gitignore": "money.md\n"}, "git ignores it"),
    ],
)
def test_a_refused_move_leaves_everything(local, files, cause):
    local.write(files)
    before = Repo(local / LAYER).snapshot()
    assert cause in local.refusal("init")
    assert Repo(local / LAYER).snapshot() == before


def test_a_move_that_was_cut_short_is_taken_up_again(local):
    local.write({".ai/repo/rules/money.md": local.read(RULE)})
    assert local.json("rules", "show", "money")["file"] == str(local / RULE)
    local.run("init")
    assert local.json("rules", "show", "money")["file"] == ".ai/repo/rules/money.md"


def test_it_stays_while_another_worktree_has_no_other(local):
    side = local.worktree("side")
    assert str(side.root) in local.run("init").out
    assert "Majordomus briefing" in side.session("s").briefing
    assert "Tell the user" not in local.session("t").briefing
    local.commit()
    side.git("merge", "-q", "main")
    assert "has moved" in local.run("init").out and not (local / LAYER).exists()


def typed(repo, *arguments):
    """What a command says on stderr, where that is a terminal."""
    ours, theirs = pty.openpty()
    subprocess.run([MAJORDOMUS, *arguments], cwd=repo.root, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    os.write(theirs, b".")
    said = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    return said


@pytest.mark.parametrize("first", range(3))
def test_the_teams_layer_goes_first_and_that_is_told_once(local, first):
    team = local.clone()
    team.run("init", "--provider", "claude-code")
    team.policy("session: {ensure_server_on_start: false}")
    team.commit()
    local.git("pull", "-q", team.root, "main")
    assert local.json("rules", "list")["rules"] == []
    ways = [
        lambda: typed(local, "peers"),
        lambda: local.run("prompt", "render", "session-start", env=AS_WRAPPER).err,
        lambda: local.session("s").briefing,
    ]
    assert [str(local / LAYER) in way() for way in ways[first:] + ways[:first]] == [True, False, False]
    assert "still in use" in local.run("remove").out and local.git("status", "--porcelain") == ""
    assert ".claude" in local.run("remove").out


def test_remove_deletes_a_starter_and_stops_the_server(plain):
    plain.run("init", "--local")
    plain.run("serve", "ensure")
    plain.run("remove")
    assert not (plain / LAYER).exists() and not (plain.state / "layers").exists()
    assert plain.json("serve", "status")["state"] == "absent"


def test_remove_sets_an_edited_layer_aside(local):
    said = local.run("remove").out
    (kept,) = (local.state / "layers").iterdir()
    assert str(kept) in said and (kept / "repo/rules/money.md").exists()


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_the_wrapper_follows_the_layer(plain, tmp_path, shell):
    kind = "fish" if shell == "fish" else "sh"
    wrapper = render(f"session-start.{kind}.j2", agents=[PROVIDERS["claude-code"]], marker="")
    programs = Repo(tmp_path / "programs")
    programs.write(
        {
            "claude": '#!/bin/sh\necho "claude $*"\n',
            "majordomus": f'#!/bin/sh\necho python >&2\nexec "{MAJORDOMUS}" "$@"\n',
        }
    )
    for program in programs.root.iterdir():
        program.chmod(0o755)

    def start(checkout):
        variables = os.environ | {"PATH": f"{programs.root}:{os.environ['PATH']}"}
        command = [needs(shell), "-c", f"{wrapper}\nclaude"]
        done = subprocess.run(command, cwd=checkout / "src", env=variables, capture_output=True, text=True, check=True)
        return done.stdout[:22].strip(), done.stderr

    side = plain.worktree("side")
    side.write({**FOREIGN, ".claude/settings.json": "{}\n"})
    assert start(side) == start(plain) == ("claude", "")
    plain.run("init", "--local")
    assert start(side) == start(plain) == ("claude Start a session", "python\n")
    plain.run("remove")
    assert start(side) == ("claude", "")
    plain.run("init", "--provider", "claude-code")
    assert start(plain) == ("claude --settings " + str(plain.root)[:4], "python\n")
    plain.run("remove")
    assert start(plain) == ("claude", "python\n")


def test_init_names_the_shells_set_up_only_while_it_is_missing(plain):
    assert "shell setup --write" in plain.run("init", "--local").out
    plain.run("remove")
    plain.run("shell", "setup", "--shell", "zsh", "--write")
    assert "shell setup --write" not in plain.run("init", "--local").out
