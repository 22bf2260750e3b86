"""The shared server."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from majordomus.cli.common import Command, Group, checkout, folder, formats, show
from majordomus.cli.output import say, table
from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout
from majordomus.layer.paths import require_layer

if TYPE_CHECKING:
    from majordomus.daemon.lease import Lease
    from majordomus.views.json_types import Server


@click.command(cls=Command)
def mcp() -> None:
    """Serve MCP on stdin and stdout. Agents start this themselves."""
    from majordomus.server.relay import relay

    relay(folder())


@click.group(cls=Group, epilog="majordomus serve open")
def serve() -> None:
    """Open the Cockpit, and manage the repository's server."""


@serve.command()
@formats
def status() -> None:
    """Say whether the server is absent, starting, ready, outdated or stale."""
    show(server_status(checkout()), _status)


@serve.command()
@click.option("--host", metavar="ADDRESS", help="Listen on this IPv4 address too. Remote callers can only read.")
@formats
def ensure(host: str | None) -> None:
    """Start the server unless it is running, and wait until it answers."""
    _ensure(host)
    show(server_status(checkout()), _status)


@serve.command()
def stop() -> None:
    """Stop the server. An agent that still needs it starts another."""
    from majordomus.daemon import launch

    launch.stop(checkout().state_dir)
    say("Stopped.")


@serve.command("open")
def open_() -> None:
    """Open the Cockpit in your browser."""
    import webbrowser
    from pathlib import Path

    from majordomus.files import write_atomically

    lease = _ensure(None)
    url = f"{lease.url}/cockpit"
    # Any user can read a browser's arguments, so the key travels in a private file.
    page = Path(checkout().state_dir, "open.html")
    write_atomically(str(page), f'<meta http-equiv="refresh" content="0;url={url}?key={lease.key}">'.encode())
    say(url)
    if not webbrowser.open(page.as_uri()):
        say(f"No browser was found; open that address yourself or, if it is refused, {page}", err=True)


def server_status(here: Checkout) -> "Server":
    from majordomus.daemon.status import read_server

    state, lease = read_server(here.state_dir)
    if not lease:
        return {"state": state, "url": None, "pid": None, "version": None}
    return {"state": state, "url": lease.url, "pid": lease.pid, "version": lease.version}


def _ensure(host: str | None) -> "Lease":
    from majordomus.daemon import launch, wire

    here = checkout()
    require_layer(here.root)
    if host:
        _check_address(host)
    lease = launch.ensure(here, host or None)
    with suppress(OSError):
        wire.request(lease, "GET", "/", seconds=5)  # A visit, so that it waits for the person who asked.
    return lease


def _check_address(host: str) -> None:
    import ipaddress
    import socket

    try:
        ipaddress.IPv4Address(host)
        socket.create_server((host, 0)).close()
    except (ValueError, OSError):
        raise Refusal(f"{host}: not an IPv4 address of this machine; 0.0.0.0 means all of them") from None


def _status(server: "Server") -> None:
    table(
        [
            (
                server["state"],
                f"{server['url']}  pid {server['pid']}  version {server['version']}" if server["url"] else "",
            )
        ]
    )
