"""This person's own agents."""

import click

from majordomus.capabilities import agents as settings
from majordomus.cli.common import Group, place
from majordomus.personal.agents import Action
from majordomus.views.setup_text import report
from majordomus.views.terminal import say


@click.group(cls=Group)
def agents() -> None:
    """Wire your own agents, once for every repository."""


@agents.command("setup", epilog="majordomus agents setup\nmajordomus agents setup --write")
@click.option("--write", is_flag=True, help="Make the changes.")
@click.option("--remove", is_flag=True, help="Undo them.")
def agents_setup(write: bool, remove: bool) -> None:
    """Show the hooks and the MCP server that your agents' own settings would get.

    They do nothing in a repository that is not supervised. `init --local` needs them.
    """
    if write and remove:
        raise click.UsageError("choose one of --write and --remove")
    action: Action = "write" if write else "remove" if remove else "show"
    for line in report(settings.agents_setup(place(), action), action):
        say(line)
