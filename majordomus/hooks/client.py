"""The hook's end of the server's Unix socket. Like `capture`, it imports next to nothing."""

import _socket  # `socket` imports `enum` and `selectors`, which take longer than the server's answer.
import marshal
import os
import time

from majordomus.channel import SOCKET_NAME, InFolder, peer_of, receive, send

# Of the time that is left: when the server must stop working, and when we stop waiting. The rest is for answering here.
_SERVERS_SHARE, _WAITING_SHARE = 0.6, 0.7
_LEAST_SECONDS = 1.5  # With less time than this, the hook answers by itself.
_SILENCE_SECONDS = 0.25


def ask_server(call: dict[str, object], deadline: float) -> str | None:
    """The server's reply, which may be empty. None if it has not answered, and never will."""
    now = time.monotonic()
    left = deadline - now
    if left < _LEAST_SECONDS:
        return None
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        state_dir = _state_dir()
        connection.settimeout(_SILENCE_SECONDS)
        with InFolder(state_dir):
            connection.connect(SOCKET_NAME)
        if not (holder := _verified_holder(connection, state_dir)):
            return None

        def on_silence() -> None:
            from majordomus.hooks.giving_up import give_up_if_hung

            give_up_if_hung(state_dir, holder, now + left * _WAITING_SHARE)

        send(connection, marshal.dumps({**call, "deadline": now + left * _SERVERS_SHARE}), on_silence)
        return receive(connection, on_silence).decode()
    except (OSError, ValueError):
        return None
    finally:
        connection.close()


def _verified_holder(connection: _socket.socket, state_dir: str) -> str:
    """The identity in the server's lock, if that very process listens here and is our user's. Otherwise ''.

    A server in another pid namespace fails this too, as it should: our parent's pid would mean nothing to it.
    """
    pid, user = peer_of(connection)
    holder = _first_line(f"{state_dir}/server.lock")
    return holder if user == os.geteuid() and holder.startswith(f"{pid}|") else ""


def _state_dir() -> str:
    """A quick guess at `Checkout.state_dir`. The server declines a call that is not for its repository."""
    root = os.getcwd()
    while root != "/" and not os.path.exists(f"{root}/.git"):
        root = os.path.dirname(root)
    git_dir = f"{root}/.git"
    if os.path.isfile(git_dir):
        git_dir = os.path.join(root, _first_line(git_dir).removeprefix("gitdir: "))
    if os.path.isfile(f"{git_dir}/commondir"):
        git_dir = os.path.join(git_dir, _first_line(f"{git_dir}/commondir"))
    return f"{git_dir}/majordomus"


def _first_line(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(8192)).rstrip("\r\n")
