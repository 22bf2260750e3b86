"""The server process. Whoever started it took the lock, and handed it over as a descriptor."""

import gc
import os
import sys

from majordomus.git.checkout import find_checkout
from majordomus.processes import own_identity


def main(root: str, host: str, lock: int) -> None:
    os.set_inheritable(lock, False)
    os.pwrite(lock, own_identity().encode(), 0)

    # What is imported stays for good. Looking through it for garbage would slow the start, and later pause hooks.
    gc.disable()
    from majordomus.server.lifetime import serve

    gc.collect()
    gc.freeze()
    gc.enable()
    serve(find_checkout(root), host, lock)


main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
