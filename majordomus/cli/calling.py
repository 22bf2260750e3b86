"""Making the `Call` for a command that uses the repository's state."""

from majordomus.capabilities.call import Call
from majordomus.cli.common import folder
from majordomus.sessions.caller import this_process


def call() -> Call:
    return Call(this_process(folder()), "cli")
