"""Write the files that derive from the code, or with --check, fail if one is stale."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from majordomus.capabilities.registry import capabilities
from majordomus.cli.app import JOBS, command_named, root
from majordomus.daemon import launch, wire
from majordomus.git.checkout import find_checkout
from majordomus.layer.policy import json_schema
from majordomus.server.api import PREFIX, method_of
from majordomus.server.arguments import brief_schema

PROJECT = Path(__file__).resolve().parent.parent
NOTICE = "<!-- Written by tools/derive.py; change the code and run that. -->"
MODERN, LEGACY = "2026-07-28", ("2025-06-18", "2025-11-25")


def command_reference():
    def sections(command, parent):
        context = click.Context(command, parent, command.name, terminal_width=100)
        is_group = isinstance(command, click.Group)
        if not is_group or command.invoke_without_command:
            yield f"### {context.command_path}\n\n```text\n{command.get_help(context)}\n```"
        for child in command.commands.values() if is_group else ():
            yield from sections(child, context)

    top = click.Context(root, None, "majordomus")
    parts = [
        f"{NOTICE}\n# Commands",
        "`--repo DIR` works with every command. Exit 0 is success, 1 a finding or a refusal, 2 a usage error.",
    ]
    for job, commands in JOBS.items():
        parts += [f"## {job}", *(section for name in commands for section in sections(command_named(name), top))]
    return "\n\n".join(parts) + "\n"


def command_summaries():
    summaries = {name: command_named(name).get_short_help_str(70) for names in JOBS.values() for name in names}
    return json.dumps(summaries, indent=2) + "\n"


def capability_reference():
    lines = [
        f"{NOTICE}\n# Capabilities\n",
        "Every operation is one function, with an effect and the doors that may reach it. MCP, HTTP and the command",
        "line's `--format json` return its result unchanged. The result schemas are at `$MAJORDOMUS_URL/docs`.\n",
        "## Tools and routes\n",
        "A `read` changes nothing; `state` writes to the state database. Required arguments are in bold.\n",
        "| capability | effect | MCP tool | route | arguments | what it does |",
        "|---|---|---|---|---|---|",
    ]
    for one in capabilities("http"):
        schema = brief_schema(one)
        names = ", ".join(
            f"**{name}**" if name in schema.get("required", ()) else name for name in schema["properties"]
        )
        route = f"`{method_of(one)} {PREFIX}/{one.name}`"
        tool = "yes" if "mcp" in one.doors else ""
        lines.append(f"| {one.name} | {one.effect} | {tool} | {route} | {names} | {one.description} |")
    lines += [
        "\n## The rest\n",
        "Only a caller who types it can `run` a command of the repository's, write `files`, use the `network`, or",
        "start or stop a `process`.\n",
        "| capability | effect | door | what it does |",
        "|---|---|---|---|",
    ]
    for one in capabilities():
        if "http" not in one.doors:
            lines.append(f"| {one.name} | {one.effect} | {', '.join(one.doors)} | {one.description} |")
    return "\n".join(lines) + "\n"


def handshake():
    """What a real server answers to each client's opening requests."""
    client = {"name": "derive", "version": "1"}
    meta = {"protocolVersion": MODERN, "clientInfo": client, "clientCapabilities": {}}
    modern = {"_meta": {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}}
    requests = [("server/discover", MODERN, modern), ("tools/list", MODERN, modern)]
    for version in LEGACY:
        opening = {"protocolVersion": version, "capabilities": {}, "clientInfo": client}
        requests += [("initialize", version, opening), ("tools/list", version, {})]
    answers = {}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "init", "-q", folder], check=True)
        checkout = find_checkout(folder)
        lease = launch.ensure(checkout)
        try:
            for method, version, params in requests:
                headers = {
                    "Content-Type": "application/json",
                    "Accept": "application/json, text/event-stream",
                }
                headers |= {"Mcp-Method": method, "MCP-Protocol-Version": version}
                body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
                answers[f"{method} {version}"] = json.loads(wire.request(lease, "POST", "/mcp", headers, body)[1])[
                    "result"
                ]
        finally:
            launch.stop(checkout.state_dir)
    return "{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in answers.items()) + "\n}\n"


def main():
    derived = {
        "docs/commands.md": command_reference(),
        "docs/capabilities.md": capability_reference(),
        "share/command-summaries.json": command_summaries(),
        "share/policy.schema.json": json.dumps(json_schema(), indent=2) + "\n",
        "share/mcp-handshake.json": handshake(),
    }
    stale = [
        name for name, text in derived.items() if not (PROJECT / name).exists() or (PROJECT / name).read_text() != text
    ]
    if "--check" in sys.argv and stale:
        sys.exit(f"stale: {', '.join(stale)}; run `.venv/bin/python tools/derive.py`")
    for name in stale:
        (PROJECT / name).write_text(derived[name])
        print(f"wrote {name}")


if __name__ == "__main__":
    main()
