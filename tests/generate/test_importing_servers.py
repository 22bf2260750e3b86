import json
import os
import subprocess

from majordomus.generate.outputs.mcp_servers import existing_servers
from majordomus.layer.paths import POLICY
from majordomus.layer.policy import load_policy
from majordomus.layer.reader import Reader
from majordomus.providers.registry import PROVIDERS


def servers(key="mcpServers", **entries):
    """Each runs a command of its own name, unless it says otherwise."""
    return {key: {name: entry if "url" in entry else {"command": name} | entry for name, entry in entries.items()}}


def adopt(repo, files, providers=PROVIDERS):
    files = {path: text if isinstance(text, str) else json.dumps(text) for path, text in files.items()}
    repo.write(files)
    repo.run("init", *(f"--provider={name}" for name in providers))
    found = {one["source"]: one for one in repo.json("import")["found"]}
    assert not repo.json("import")["changes"]
    return files, found


def entries(repo, provider):
    found = existing_servers(Reader(str(repo.root)), PROVIDERS[provider])
    return {name: entry for name, entry in found.items() if name != "majordomus"}


def audiences(repo):
    return {name: one.providers for name, one in load_policy(Reader(str(repo.root))).mcp_servers.items()}


def assert_given_back(repo, files):
    repo.run("remove")
    assert repo.snapshot(".ai") == {path: text.encode() for path, text in files.items()}


def test_what_is_off_or_limited_stays_with_its_agent(bare):
    gemini = servers(excluded={}, unlisted={}, few={"includeTools": []}, both={"excludeTools": ["x"]})
    theirs = {
        ".mcp.json": servers(off={}, local={}, denied={}, both={}),
        ".claude/settings.json": {"disabledMcpjsonServers": ["off"], "permissions": {"deny": ["mcp__denied__drop"]}},
        ".claude/settings.local.json": {"disabledMcpjsonServers": ["local"]},
        ".gemini/settings.json": gemini | {"mcp": {"excluded": ["excluded"], "allowed": ["excluded", "few", "both"]}},
        ".codex/config.toml": '[mcp_servers.idle]\ncommand = "idle"\nenabled = false\n',
        ".cursor/mcp.json": servers(paused={"disabled": True}),
        "opencode.jsonc": servers("mcp", asleep={"command": ["asleep"], "enabled": False}),
    }
    files, found = adopt(bare, theirs, [name for name in PROVIDERS if name != "copilot"])
    assert audiences(bare) == {
        **{name: ["claude-code"] for name in ("off", "local", "denied")},
        **{name: ["gemini"] for name in ("excluded", "unlisted", "few")},
        "both": ["claude-code", "gemini"],
        "idle": ["codex"],
        "paused": ["cursor"],
        "asleep": ["opencode"],
    }
    assert not entries(bare, "opencode")
    assert "    providers: [codex]\n" in bare.read(POLICY) and found[".codex/config.toml: idle"]["result"] == "copied"
    assert_given_back(bare, files)

    bare.run("generate")
    bare.write({POLICY: bare.read(POLICY).replace('command: "few"', 'command: "newer"')})
    bare.run("generate")
    assert entries(bare, "gemini")["few"] == {"command": "newer", "includeTools": []}


def test_geminis_empty_list_of_allowed_servers_is_no_limit(bare):
    adopt(bare, {".gemini/settings.json": servers(docs={}) | {"mcp": {"allowed": []}}}, ["claude-code", "gemini"])
    assert "docs" in entries(bare, "claude-code")


def test_extras_stay_in_their_entry_and_each_agent_gets_a_server_once(bare):
    extras = {"type": "stdio", "disabled": False, "env": {}, "autoApprove": ["x"], "cwd": "${workspaceFolder}"}
    theirs = {
        ".gemini/settings.json": servers(web={"url": "https://example.com/mcp", "trust": True}, clash={}),
        ".cursor/mcp.json": servers(db=extras, clash={"command": "other"}, site={"url": "https://example.com/mcp"}),
        ".github/mcp.json": servers(hub={"type": "local", "tools": ["*"]}, few={"tools": ["read"]}),
    }
    files, found = adopt(bare, theirs)
    assert entries(bare, "claude-code") == {
        "web": {"type": "http", "url": "https://example.com/mcp"},
        **{name: {"command": name} for name in ("clash", "db", "hub")},
    }
    assert entries(bare, "cursor") == theirs[".cursor/mcp.json"]["mcpServers"] | {"hub": {"command": "hub"}}
    reason = found[".github/mcp.json: few"]["detail"]
    assert "limited by `tools`" in reason and "reads .mcp.json in place of this file" in reason
    assert_given_back(bare, files)


def test_copilot_keeps_what_it_had_in_the_shared_file_and_gains_nothing_meant_for_another(bare):
    theirs = {
        ".mcp.json": servers(off={}, default={"args": ["${A:-b}"]}),
        ".claude/settings.json": {"disabledMcpjsonServers": ["off"]},
        ".github/mcp.json": servers(hidden={}),
    }
    files, _ = adopt(bare, theirs, ["claude-code", "copilot"])
    assert list(audiences(bare)) == ["default"] and not entries(bare, "copilot")
    only = "  only: {command: only, providers: [claude-code]}\n"
    bare.write({POLICY: bare.read(POLICY).replace("\nmcp_servers:\n", f"\nmcp_servers:\n{only}")})
    bare.run("generate")
    assert json.loads(bare.read(".github/copilot/settings.json")) == {"disabledMcpServers": ["only"]}
    assert_given_back(bare, files)


def test_the_workspace_folder_is_found_from_a_subfolder(bare):
    words = ["-c", 'printf "%s|" "$DATA" "$@"', "", "${workspaceFolder}/it's here"]
    server = {"command": "sh", "args": words, "env": {"DATA": "${workspaceFolder}/data"}}
    adopt(bare, {".cursor/mcp.json": servers(fs=server), "sub/a": ""})
    assert entries(bare, "copilot")["fs"] == {"type": "stdio", **server}
    claude, root = entries(bare, "claude-code")["fs"], os.path.realpath(bare.root)
    for command in ([claude["command"], *claude["args"]], entries(bare, "opencode")["fs"]["command"]):
        output = subprocess.check_output(command, cwd=bare.root / "sub", text=True)
        assert output == f"{root}/data|{root}/it's here|"
    assert all("workspaceFolder" not in bare.read(path) for path in (".codex/config.toml", ".gemini/settings.json"))


def test_gemini_keeps_the_transport():
    form, url = PROVIDERS["gemini"].servers, {"url": "https://example.com/mcp"}
    assert form.read(url) == url
    assert form.write(url | {"transport": "sse"}) == url | {"type": "sse"}
