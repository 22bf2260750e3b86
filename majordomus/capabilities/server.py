"""The repository's server."""

import ipaddress
import socket
from contextlib import suppress

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.daemon import launch, wire
from majordomus.daemon.address import consent_to_keeping, forget_address
from majordomus.daemon.lease import Lease
from majordomus.daemon.status import read_server
from majordomus.errors import Refusal
from majordomus.files import write_atomically
from majordomus.layer.paths import require_layer
from majordomus.views.json_types import Server


@capability("read", TYPED)
def serve_status(place: Place) -> Server:
    """Whether the server is absent, starting, ready, outdated or stale."""
    state, lease = read_server(place.checkout.state_dir)
    if not lease:
        return {"state": state, "url": None, "pid": None, "version": None}
    return {"state": state, "url": lease.url, "pid": lease.pid, "version": lease.version}


@capability("process", TYPED)
def serve_ensure(place: Place, host: str | None = None) -> Lease:
    """Start the server unless it is running, and wait until it answers."""
    require_layer(place.checkout.root)
    if host:
        _check_address(host)
    lease = launch.ensure(place.checkout, host or None)
    with suppress(OSError):
        wire.request(lease, "GET", "/", seconds=5)  # Counts as a visit, so an idle server stays up for now.
    return lease


@capability("process", TYPED)
def serve_open(place: Place) -> tuple[str, str]:
    """The Cockpit's address, and a private page that leads a browser there."""
    lease = serve_ensure(place)
    url, page = f"{lease.url}/cockpit", f"{lease.state_dir}/open.html"
    # Any user can read a browser's arguments, so the key travels in that file.
    write_atomically(page, f'<meta http-equiv="refresh" content="0;url={url}?key={lease.key}">'.encode())
    return url, page


@capability("process", TYPED)
def serve_stop(place: Place, keep_address: bool | None = None) -> None:
    """Stop the server."""
    # First, since an agent may start the next one at once.
    if keep_address:
        require_layer(place.checkout.root)
        consent_to_keeping(place.checkout.state_dir)
    elif keep_address is not None:
        forget_address(place.checkout.state_dir)
    launch.stop(place.checkout.state_dir)


def _check_address(host: str) -> None:
    try:
        ipaddress.IPv4Address(host)
        socket.create_server((host, 0)).close()
    except (ValueError, OSError):
        raise Refusal(f"{host}: not an IPv4 address of this machine; 0.0.0.0 means all of them") from None
