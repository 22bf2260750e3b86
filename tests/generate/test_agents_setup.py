"""`agents setup` is a guest in the person's own settings, and its hooks are idle outside a supervised checkout."""

import json
import os
import re
import shutil
import subprocess
import threading
import tomllib

import pytest

from majordomus.errors import Refusal
from majordomus.personal import agents, writing
from majordomus.personal.wiring import wirings
from majordomus.providers.parts import Hooks, Setting, UserWiring, shim_name
from majordomus.providers.registry import PROVIDERS
from tests.support import MAJORDOMUS, Repo, needs

SHOW = ("agents", "setup")
WRITE, REMOVE = (*SHOW, "--write"), (*SHOW, "--remove")
MINE = '{"hooks": [{"type": "command", "command": "mine"}]}'
LIVED_IN = {
    ".claude/settings.json": f'{{\n\t"env": {{"KEY": "SECRET"}},\n\t"hooks": {{"Stop": [{MINE}]}}\n}}',
    ".claude.json": '{\n  "token": "SECRET",\n  "mcpServers": {},\n  "history": "' + "x" * 2_000_000 + '"\n}',
    ".codex/hooks.json": f'{{"hooks": {{"Stop": [{MINE}]}}}}\n',
    ".codex/config.toml": '\ufeff# mine\r\n[mcp_servers.db]\r\ncommand = "SECRET" # remark',
    ".gemini/settings.json": '\ufeff{\r\n    // why\r\n    "key": "SECRET" /* last */\r\n}\r\n',
}


def agents_lacking_setup():
    return [wiring.provider for wiring in wirings() if wiring.is_used() and not wiring.is_in_place()]


@pytest.fixture(autouse=True)
def no_agent_on_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(MAJORDOMUS)}:{os.path.dirname(needs('git'))}:/bin")


@pytest.fixture
def own(home):
    return Repo(home)


def everything(home):
    return Repo(home).snapshot(), {path: path.lstat().st_mode for path in home.rglob("*")}


def with_folders(home):
    for name in (".claude", ".codex", ".gemini"):
        (home / name).mkdir()


def test_lived_in_settings_survive_writing_twice_and_removing(own, home):
    own.write(LIVED_IN)
    (home / "dotfiles").mkdir()
    (home / ".gemini/settings.json").rename(home / "dotfiles/gemini.json")
    own.link(".gemini/settings.json", "dotfiles/gemini.json")
    (home / "dotfiles/gemini.json").chmod(0o640)
    os.link(home / ".codex/hooks.json", home / "dotfiles/hooks.json")
    before = everything(home)

    shown = own.run(*SHOW).out
    assert "SECRET" not in shown and "mine" not in shown and "+ [mcp_servers.majordomus]" in shown
    assert everything(home) == before
    assert [one.id for one in agents_lacking_setup()] == ["claude-code", "codex", "gemini"]

    own.run(*WRITE)
    written = everything(home)
    assert not agents_lacking_setup()
    assert all(written[1][path] == mode for path, mode in before[1].items())
    assert "majordomus" in own.read("dotfiles/hooks.json")
    assert json.loads(own.read(".codex/hooks.json"))["hooks"]["Stop"][0] == json.loads(MINE)
    for name in ("dotfiles/gemini.json", ".codex/config.toml"):
        assert "--anywhere" in own.read(name) and not re.search("(?<!\r)\n", own.read(name))
    assert not any(str(home) in own.read(name) for name in LIVED_IN)
    assert "SECRET" not in own.read(".local/share/majordomus/setup.json")

    assert "Set up already" in own.run(*WRITE).out and everything(home) == written
    own.run(*REMOVE)
    assert everything(home) == before
    assert "Nothing to remove" in own.run(*REMOVE).out


@pytest.mark.parametrize("content", [None, "", "{}", "{ }\n"])
def test_what_we_made_goes_and_what_was_empty_stays(own, home, tmp_path, monkeypatch, content):
    for provider in PROVIDERS.values():
        Repo(tmp_path).write({f"bin/{provider.program}": "#!/bin/sh\n"})
        (tmp_path / "bin" / provider.program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    if content is not None:
        own.write({".claude.json": content, ".gemini/settings.json": content, ".codex/config.toml": ""})
    before = everything(home)
    own.run(*WRITE)
    assert not agents_lacking_setup() and (home / ".claude/settings.json").exists()
    own.run(*REMOVE)
    assert everything(home) == before


def test_only_the_agents_that_the_person_has_and_where_their_variables_say(own, home):
    assert "No agent was found" in own.run(*WRITE).out
    moved = {"CLAUDE_CONFIG_DIR": "a", "CODEX_HOME": "b", "GEMINI_CLI_HOME": "c", "XDG_DATA_HOME": "d"}
    for folder in ("a", "b", "c/.gemini", "d"):
        (home / folder).mkdir(parents=True)
    before = everything(home)
    own.run(*WRITE, env={name: str(home / folder) for name, folder in moved.items()})
    expected = {"a/settings.json", "a/.claude.json", "b/hooks.json", "b/config.toml", "c/.gemini/settings.json"}
    assert set(own.snapshot("d", ".gitconfig")) == expected
    own.run(*REMOVE, env={"XDG_DATA_HOME": str(home / "d")})
    assert everything(home) == before


@pytest.mark.parametrize(
    ("name", "content", "mode", "cause"),
    [
        (".gemini/settings.json", "{}", 0o444, "read-only"),
        (".gemini/settings.json", '{"key": SECRET}', 0o644, "settings.json:1: not valid JSON"),
        (".gemini/settings.json", '{"hooks": []}', 0o644, "should be an object"),
        (".codex/config.toml", "key = SECRET", 0o644, "not valid TOML"),
        (".codex/config.toml", "mcp_servers = {}", 0o644, "[mcp_servers.NAME] table"),
    ],
)
def test_one_bad_file_changes_nothing(own, home, name, content, mode, cause):
    with_folders(home)
    own.write({name: content})
    (home / name).chmod(mode)
    before = everything(home)
    error = own.refusal(*WRITE)
    assert cause in error and "SECRET" not in error and everything(home) == before


def test_a_failure_half_way_undoes_the_rest(own, home):
    own.write({".codex/hooks.json": "{}", ".gemini/settings.json": '{"a": "' + "x" * 50_000 + '"}'})
    before = everything(home)
    own.prefix = [needs("prlimit"), "--fsize=40000"]
    assert "nothing was changed" in own.refusal(*WRITE) and everything(home) == before


def test_the_persons_own_entries_stay_theirs(own, home):
    own.write(
        {
            ".claude.json": '{"mcpServers": {"majordomus": {"command": "/opt/majordomus"}}}',
            ".claude/settings.json": '{"permissions": {"allow": ["mcp__majordomus"]}}',
            ".codex/config.toml": '[mcp_servers.majordomus]\ncommand = "/opt/majordomus"\n',
        }
    )
    before = everything(home)
    assert own.run(*WRITE).out.count("mcpServers/majordomus, which is your own") == 1
    assert "--anywhere" not in own.read(".claude.json") + own.read(".codex/config.toml")
    own.run(*REMOVE)
    assert everything(home) == before


def test_removing_keeps_what_changed_meanwhile(own, home):
    with_folders(home)
    own.run(*WRITE)
    settings = json.loads(own.read(".claude/settings.json"))
    settings["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "mine"})
    settings["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] = 99
    later = '\n# mine\n[projects."/a"]\ntrust_level = "trusted"\n'
    ours = '\n[mcp_servers.majordomus.tools.peers]\napproval_mode = "approve"\n'
    own.write(
        {
            ".claude/settings.json": json.dumps({"model": "x", **settings}, sort_keys=True),
            ".codex/config.toml": f'model = "x"\n\n{own.read(".codex/config.toml")}{later}{ours}',
        }
    )
    own.run(*REMOVE)
    assert json.loads(own.read(".claude/settings.json")) == {"model": "x", "hooks": {"Stop": [json.loads(MINE)]}}
    assert own.read(".codex/config.toml") == f'model = "x"\n{later}'


def test_settings_from_another_machine_are_harmless_and_can_be_removed(own, home):
    own.write({".gemini/settings.json": '{"a": 1}\n', ".codex/config.toml": "a = 1\n"})
    own.run(*WRITE)
    shutil.rmtree(home / ".local")
    done = subprocess.run(["sh", "-c", start_command(own, ".gemini/settings.json")], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    own.run(*REMOVE)
    assert own.read(".gemini/settings.json") == '{"a": 1}\n' and tomllib.loads(own.read(".codex/config.toml")) == {
        "a": 1
    }


def test_no_update_is_lost_while_claude_rewrites_its_file(own, home):
    own.write({".claude/settings.json": "{}", ".claude.json": '{"count": 0}'})
    stop, count = threading.Event(), 0

    def rewrite():
        nonlocal count
        while not stop.wait(0.002):
            with writing.holding(f"{home}/.claude.json.lock"):
                state = json.loads(own.read(".claude.json"))
                stop.wait(0.002)
                own.write({"next": json.dumps({**state, "count": state["count"] + 1})})
                (home / "next").replace(home / ".claude.json")
                count += 1

    thread = threading.Thread(target=rewrite)
    thread.start()
    try:
        for action in (WRITE, WRITE, REMOVE, WRITE):
            own.run(*action)
            assert ("majordomus" in own.read(".claude.json")) == (action == WRITE)
    finally:
        stop.set()
        thread.join()
    assert json.loads(own.read(".claude.json"))["count"] == count > 0


def test_an_abandoned_lock_is_taken_and_a_held_one_is_not(own, home, monkeypatch):
    with_folders(home)
    (lock := home / ".claude.json.lock").mkdir()
    monkeypatch.setattr(writing, "_LOCK_SECONDS", 0)
    with pytest.raises(Refusal, match="locked"):
        agents.set_up("write")
    assert lock.exists() and not (home / ".local").exists()
    os.utime(lock, (0, 0))
    own.run(*WRITE)
    assert not lock.exists()


def test_flat_hooks_a_version_and_a_plugin(own, home, monkeypatch):
    def wiring(run_shim):
        file = f"{home}/.flat/hooks.json"
        hook = Setting(file, ("hooks", "start"), {"bash": run_shim("start")}, shim_name("start"))
        plugin = {f"{home}/.flat/plugins/ours.js": lambda marker: f"// {marker}\n{run_shim('end')}"}
        return UserWiring(f"{home}/.flat", (Setting(file, ("version",), 1), hook), files=plugin)

    monkeypatch.setitem(
        PROVIDERS, "gemini", PROVIDERS["gemini"]._replace(user_wiring=wiring, hooks=Hooks(command_key="bash"))
    )
    (home / ".flat").mkdir()
    before = everything(home)
    agents.set_up("write")
    assert (home / ".local/share/majordomus/hooks/gemini" / shim_name("end")).exists()
    agents.set_up("remove")
    assert everything(home) == before

    agents.set_up("write")
    hooks = json.loads(own.read(".flat/hooks.json"))
    hooks["hooks"]["start"].append({"bash": "mine"})
    own.write({".flat/hooks.json": json.dumps(hooks), ".flat/plugins/ours.js": "edited"})
    agents.set_up("remove")
    assert json.loads(own.read(".flat/hooks.json")) == {"version": 1, "hooks": {"start": [{"bash": "mine"}]}}
    assert own.read(".flat/plugins/ours.js") == "edited"


def start_command(own, file):
    return json.loads(own.read(file))["hooks"]["SessionStart"][0]["hooks"][0]["command"]


def folders_by_whether_supervised(repo, tmp_path):
    local, foreign, removed, plain = (
        Repo.create(tmp_path / name) for name in ("lo cal", "foreign", "removed", "plain")
    )
    local.write({".git/.ai/manifest.yaml": repo.read(".ai/manifest.yaml"), "a/b": ""})
    local.commit()
    linked, relative = local.worktree("linked"), local.worktree("relative")
    relative.write({".git": "gitdir: ../lo cal/.git/worktrees/relative\r\n"})
    foreign.write({".ai/manifest.yaml": "schema: other/v1", ".ai/generated.lock": ""})
    removed.write({".ai/manifest.yaml": repo.read(".ai/manifest.yaml")})
    nested = Repo.create(repo / "nested")
    (tmp_path / "link").symlink_to(repo / "src")
    yes = [repo.root, repo / "src", tmp_path / "link", local / "a", linked / "a", relative / "a"]
    no = [foreign.root, removed.root, plain.root, nested.root, tmp_path, "/"]
    return dict.fromkeys(yes, True) | dict.fromkeys(no, False)


@pytest.mark.parametrize(
    ("shell", "file"),
    [("dash", ".claude/settings.json"), ("bash", ".gemini/settings.json"), ("fish", ".codex/hooks.json")],
)
def test_the_shim_calls_us_only_in_a_supervised_checkout(repo, own, home, tmp_path, shell, file):
    with_folders(home)
    own.run(*WRITE, env={"XDG_DATA_HOME": f"{home}/it's $here"})
    Repo(tmp_path).write({"bin/majordomus": '#!/bin/sh\necho "$MAJORDOMUS_WIRING $6"\nexit 3'})
    (tmp_path / "bin/majordomus").chmod(0o755)
    command = [needs(shell), "-c", start_command(own, file)]
    environment = {"HOME": str(home), "PATH": f"{tmp_path}/bin:/bin"}
    for folder, is_supervised in folders_by_whether_supervised(repo, tmp_path).items():
        done = subprocess.run(command, cwd=folder, env=environment, input=b"{}", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"user start\n" if is_supervised else b"", b""), (
            folder
        )


def test_outside_a_supervised_checkout_the_shim_starts_no_process(bare, own, home):
    with_folders(home)
    own.run(*WRITE)
    bare.write({".ai/manifest.yaml": "other", ".ai/generated.lock": ""})
    for shell in ("dash", "bash"):
        script = start_command(own, ".claude/settings.json")
        trace = [needs("strace"), "-f", "-e", "trace=process", needs(shell), "-c", script]
        calls = subprocess.run(trace, cwd=bare.root, input="", capture_output=True, text=True, check=True).stderr
        assert re.findall(r"execve|clone|fork", calls) == ["execve"]


def test_the_server_offers_something_exactly_where_the_shim_calls_us(repo, tmp_path):
    opening = {"id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25"}}
    lists = [{"id": kind, "method": f"{kind}/list"} for kind in ("tools", "prompts", "resources")]
    folders = folders_by_whether_supervised(repo, tmp_path)
    for folder in (folder for folder, is_supervised in folders.items() if not is_supervised):
        out = repo.run("mcp", "--anywhere", folder=folder, stdin="\n".join(map(json.dumps, [opening, *lists]))).out
        first, *rest = (json.loads(line)["result"] for line in out.splitlines())
        assert first["capabilities"] == {} and "instructions" not in first
        assert rest == [{"tools": []}, {"prompts": []}, {"resources": []}]
    assert not list(tmp_path.rglob("server.lock"))
    inside = repo.run("mcp", "--anywhere", folder="src", stdin=json.dumps(opening)).out
    assert json.loads(inside)["result"]["instructions"]


def test_doctor_tries_the_set_up_and_sees_an_edit(repo, own, home):
    def findings():
        return [(one["status"], one["message"]) for one in repo.json("doctor")["findings"] if one["check"] == "agents"]

    (home / ".gemini").mkdir()
    assert findings() == []
    own.run(*WRITE)
    assert findings() == [("passed", "your own settings wire Gemini CLI in every supervised checkout")]
    own.write({f".local/share/majordomus/hooks/gemini/{shim_name('start')}": "touch ~/ran"})
    assert [status for status, _ in findings()] == ["warning"] and not (home / "ran").exists()
