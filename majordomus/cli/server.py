"""The shared server."""

import webbrowser
from pathlib import Path

import click

from majordomus.capabilities import server
from majordomus.cli.common import Command, Group, folder, formats, place, show
from majordomus.server.relay import relay
from majordomus.views import json_types
from majordomus.views.terminal import say, table


@click.command(cls=Command)
@click.option("--anywhere", is_flag=True, help="Outside a supervised checkout, offer nothing instead of failing.")
def mcp(anywhere: bool) -> None:
    """Serve MCP on stdin and stdout. Agents start this themselves."""
    relay(folder(), anywhere=anywhere)


@click.group(cls=Group, epilog="majordomus serve open")
def serve() -> None:
    """Open the Cockpit, and manage the repository's server."""


@serve.command()
@formats
def status() -> None:
    """Say whether the server is absent, starting, ready, outdated or stale."""
    show(server.serve_status(place()), _status)


@serve.command()
@click.option("--host", metavar="ADDRESS", help="Listen on this IPv4 address too. Remote callers can only read.")
@formats
def ensure(host: str | None) -> None:
    """Start the server unless it is running, and wait until it answers."""
    server.serve_ensure(place(), host)
    show(server.serve_status(place()), _status)


@serve.command()
@click.option(
    "--keep-address/--new-address",
    default=None,
    help="Keep the address from now on, even on a shared machine; or undo that, and take a new one.",
)
def stop(keep_address: bool | None) -> None:
    """Stop the server. An agent that still needs it starts another."""
    server.serve_stop(place(), keep_address)
    say("Stopped.")


@serve.command("open")
def open_() -> None:
    """Open the Cockpit in your browser."""
    url, page = server.serve_open(place())
    say(url)
    if not webbrowser.open(Path(page).as_uri()):
        say(f"No browser was found; open that address yourself or, if it is refused, {page}", err=True)


def _status(found: json_types.Server) -> None:
    address = f"{found['url']}  pid {found['pid']}  version {found['version']}" if found["url"] else ""
    table([(found["state"], address)])
