"""The root command. A subcommand's module is loaded only when it is used, since each brings its subsystem."""

import json
from importlib import import_module

import click

from majordomus import __version__
from majordomus.cli.common import Group
from majordomus.files import read_bytes
from majordomus.resources import SHARE

# By job, each command with the module that defines it.
JOBS = {
    "Set up": {
        "init": "generating",
        "generate": "generating",
        "import": "generating",
        "remove": "removing",
        "agents": "agents",
        "shell": "shell_setup",
        "doctor": "doctor",
    },
    "The layer": {"prompt": "layer", "rules": "layer", "env": "layer", "evidence": "evidence"},
    "Sessions": {
        "context": "sessions",
        "handover": "notes",
        "decision": "notes",
        "question": "notes",
        "search": "search",
        "forget": "continuity",
        "session": "sessions",
        "capture": "sessions",
    },
    "Working together": {
        "task": "plan",
        "announce": "tasks",
        "peers": "board",
        "tell": "messages",
        "takeover": "takeover",
        "check": "checks",
        "finish": "finishing",
        "land": "landing",
        "worktree": "worktrees",
        "run": "runs",
        "continuity": "continuity",
    },
    "The server": {"serve": "server", "mcp": "server"},
}
_MODULES = {name: module for commands in JOBS.values() for name, module in commands.items()}


def command_named(name: str) -> click.Command:
    defined = vars(import_module(f"majordomus.cli.{_MODULES[name]}"))
    command: click.Command = defined.get(f"{name}_") or defined[name]  # `import` cannot name a function.
    return command


class Root(Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            self.commands = {name: command_named(name) for name in _MODULES}  # For click to suggest one from.
            return None
        return command_named(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # `tools/derive.py` writes these, since asking each command would load every subsystem.
        summaries = json.loads(read_bytes(f"{SHARE}/command-summaries.json") or b"{}")
        width = max(map(len, _MODULES))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{name:{width}}", summaries.get(name, "")) for name in names])


@click.group(
    "majordomus",
    cls=Root,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="majordomus init\nmajordomus shell setup --write\nmajordomus peers\nmajordomus serve open",
)
@click.version_option(__version__, message="majordomus %(version)s")
def root() -> None:
    """Enter a repository, and your coding agent starts briefed, sees its peers and leaves a handover."""


def run() -> int:
    try:
        root.main(prog_name="majordomus")
    except SystemExit as finished:
        return int(finished.code or 0)
