"""The server process. Whoever started it took the lock, and handed it over as a descriptor."""

import os
import signal
import sys

from majordomus.git.checkout import find_checkout
from majordomus.processes import look_up


def main(root: str, host: str, lock: int) -> None:
    os.set_inheritable(lock, False)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # The relay ignores it, and that is inherited.
    if me := look_up(os.getpid()):
        os.pwrite(lock, me.identity.encode(), 0)

    from majordomus.server.life import serve

    serve(find_checkout(root), host, lock)


main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
