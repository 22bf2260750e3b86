"""The files copied into a worktree when it was made. Deleting one that is unchanged loses nothing."""

import json
import os
import sys

from majordomus.files import read_bytes, write_atomically
from majordomus.git.checkout import Checkout

_FILE = "majordomus-copies.json"  # In the worktree's own git folder, so that it goes with the worktree.


def note_copies(checkout: Checkout, paths: list[str]) -> None:
    places = {path: f"{checkout.root}/{path}" for path in paths}
    if digests := {path: digest_of(place) for path, place in places.items() if not os.path.islink(place)}:
        write_atomically(f"{checkout.git_dir}/{_FILE}", json.dumps(digests).encode())


def copies_in(checkout: Checkout) -> dict[str, str]:
    """Each path, with the digest that it had."""
    try:
        return dict(json.loads(read_bytes(f"{checkout.git_dir}/{_FILE}", sys.maxsize) or b"{}"))
    except (ValueError, TypeError):
        return {}


def digest_of(path: str) -> str:
    import hashlib  # It loads OpenSSL, and most worktrees have no copy that differs from the main checkout's.

    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
