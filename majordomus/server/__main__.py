"""The server process. Whoever started it took the lock, and handed it over as a descriptor."""

import os
import signal
import sys

from majordomus.git.checkout import find_checkout
from majordomus.processes import look_up
from majordomus.state.launch import LOCK_DESCRIPTOR


def main(root: str, host: str) -> None:
    # Let go of what the starter had: its pipes, its folder, and the relay's way with children.
    os.closerange(LOCK_DESCRIPTOR + 1, 1024)
    os.set_inheritable(LOCK_DESCRIPTOR, False)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.chdir("/")
    if me := look_up(os.getpid()):
        os.pwrite(LOCK_DESCRIPTOR, me.identity.encode(), 0)

    from majordomus.server.life import serve

    serve(find_checkout(root), host)


main(*sys.argv[1:])
