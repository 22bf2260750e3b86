"""Results that are slow to compute, kept per worktree and release. Losing one costs time and nothing else."""

import json
import os
from typing import Any

from majordomus import __version__
from majordomus.files import read_bytes, write_atomically
from majordomus.git.checkout import Checkout
from majordomus.state.folder import private_folder


def read_cache(checkout: Checkout, name: str) -> Any:
    try:
        return json.loads(read_bytes(_path(checkout, name)) or b"")[__version__]
    except (ValueError, TypeError, KeyError, OSError):
        return None


def write_cache(checkout: Checkout, name: str, value: object) -> None:
    try:
        private_folder(checkout.state_dir, "cache")
        write_atomically(_path(checkout, name), json.dumps({__version__: value}).encode())
    except OSError:
        pass  # Read-only here.


def _path(checkout: Checkout, name: str) -> str:
    return f"{checkout.state_dir}/cache/{name}-{os.path.basename(checkout.git_dir)}.json"
