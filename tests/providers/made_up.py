"""The command, with three more providers: `python made_up.py PATH_OF_THE_COMMAND ARGUMENTS...`."""

import sys

from majordomus.providers.formats import mcp_json
from majordomus.providers.parts import Hooks, Instructions, Servers, Setting, fixed_names, shim_name
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS


def register(name, *, hooks=None, own_settings=()):
    PROVIDERS[name] = Provider(
        id=name,
        title=name,
        program=name,
        signs=(),
        instructions=Instructions("AGENTS.md", fixed_names("AGENTS.md")),
        skills=(".agents/skills",),
        servers=Servers(f".{name}/mcp.json", "mcp", mcp_json.write_server, mcp_json.read_server, {}, own_settings),
        hooks=hooks,
    )


def main():
    commands = {event: f"sh .flat/hooks/{shim_name(event)}" for event in ("start", "edit")}
    entries = [
        Setting(".flat/hooks.json", ("hooks", event), {"bash": command, "timeout": 10}, shim_name(event))
        for event, command in commands.items()
    ]
    version = Setting(".flat/hooks.json", ("version",), 1)
    register("flat", hooks=Hooks(".flat/hooks", commands, settings=(version, *entries), command_key="bash"))
    register(
        "slash",
        own_settings=(
            Setting(".slash/settings.json", ("permission", "majordomus/*"), "allow"),
            Setting(".slash/settings.json", ("tools/mcp", "a~1[b]"), "majordomus/peers", item="majordomus/peers"),
        ),
    )
    register("plugin", hooks=Hooks(files={".plugin/plugins/majordomus.js": lambda marker: f"// {marker}\nrun()\n"}))

    from majordomus import entry  # The rest of the package reads the registry as it loads.

    del sys.argv[0]
    entry.main()


if __name__ == "__main__":
    main()
