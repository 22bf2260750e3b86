"""`capture session`: pass the payload to the server, or else answer it here. The session is never harmed.

An agent waits for this at every step. So this module and `channel` import only what is built into Python, and the
rest is loaded when no server answers.
"""

import _signal  # type: ignore[import-not-found]  # `signal` imports `enum`, which takes longer than the server's answer.
import _socket  # So does `socket`.
import marshal
import os
import sys
import time

from majordomus.channel import MOST_PAYLOAD, PROBE, SOCKET_NAME, InFolder, peer_of, probe_reply, receive, send

_SECONDS, _END_SECONDS = 8, 2.7  # Inside the providers' limits: 10 s, and 3 s for Codex's end event.
# Of the time that is left: when the server must stop working, and when we stop waiting. The rest is for answering here.
_SERVERS_SHARE, _WAITING_SHARE = 0.6, 0.7
_LEAST_SECONDS = 1.5  # With less time than this, the hook answers by itself.
_SILENCE_SECONDS = 0.25


def capture(provider: str, event: str) -> bool:
    """False if there is no such provider or event."""
    seconds = _END_SECONDS if event == "end" else _SECONDS
    deadline = time.monotonic() + seconds
    _signal.signal(_signal.SIGALRM, _out_of_time)
    _signal.setitimer(_signal.ITIMER_REAL, seconds)
    try:
        try:
            reply = _reply(provider, event, deadline)
        finally:
            _signal.setitimer(_signal.ITIMER_REAL, 0)
    except Exception as error:
        from majordomus.hooks.in_process import log_failure

        log_failure(provider, event, error)
        return True
    if reply:
        print(reply, flush=True)
    return reply is not None


def _reply(provider: str, event: str, deadline: float) -> str | None:
    payload = sys.stdin.buffer.read(MOST_PAYLOAD + 1)
    if payload == PROBE.encode():
        return probe_reply(provider, event)
    call = {  # The fields of `answering.HookCall`.
        "provider": provider,
        "event": event,
        "payload": payload,
        "call_id": os.urandom(8).hex(),
        "parent": os.getppid(),
        "folder": os.getcwd(),
        "variables": dict(os.environ),
        "deadline": deadline,
    }
    if (reply := _ask_server(call, deadline)) is not None:
        return reply
    from majordomus.hooks.in_process import answer_here

    return answer_here(call)


def _out_of_time(*_: object) -> None:
    from majordomus.errors import OutOfTime

    raise OutOfTime


def _ask_server(call: dict[str, object], deadline: float) -> str | None:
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
