"""What is said of a local layer."""

import os

from majordomus.git.checkout import Checkout
from majordomus.layer.paths import LAYER
from majordomus.text import one_line


def superseded_text(checkout: Checkout) -> str:
    place = one_line(f"{checkout.common_dir}/{LAYER}/", 1000)
    return (
        f"this checkout now uses the repository's own {LAYER}/. "
        f"The local layer is kept in {place}, and serves the checkouts that have no other."
    )


def way_to_read_rule(name: str, file: str) -> str:
    """A local layer lies outside a linked worktree, where an agent may not be allowed to read."""
    return f"`majordomus rules show {name}`" if os.path.isabs(file) else file
