"""The root command, with its subcommands grouped by job."""

import click

from majordomus import __version__
from majordomus.cli import continuity, layer, server, sessions, setup, together
from majordomus.cli.common import Group

JOBS: dict[str, list[click.Command]] = {
    "Set up": [setup.init, setup.generate, setup.import_, setup.remove, setup.shell, setup.doctor],
    "The layer": [layer.prompt, layer.rules, layer.env, layer.evidence],
    "Sessions": [
        sessions.context,
        sessions.handover,
        sessions.decision,
        sessions.question,
        sessions.forget,
        sessions.session,
        sessions.capture,
    ],
    "Working together": [
        together.announce,
        together.peers,
        together.check,
        together.finish,
        together.worktree,
        continuity.continuity,
    ],
    "The server": [server.serve, server.mcp],
}


class Root(Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(f"{one.name:{width}}", one.get_short_help_str(70)) for one in commands])


@click.group(
    "majordomus",
    cls=Root,
    commands=[command for commands in JOBS.values() for command in commands],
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
