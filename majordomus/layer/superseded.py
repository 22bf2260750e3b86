"""Telling a person, once, that the repository's own layer has taken the place of their local one."""

import os

from majordomus.git.checkout import Checkout
from majordomus.layer.paths import LAYER, has_local_layer, layer_home

TOLD = f"{LAYER}/.told"


def is_superseded(checkout: Checkout) -> bool:
    return has_local_layer(checkout) and layer_home(checkout.root) == checkout.root


def claim_telling(checkout: Checkout) -> bool:
    """True for exactly one caller, which must then tell the person."""
    if not is_superseded(checkout):
        return False
    try:
        os.close(os.open(f"{checkout.common_dir}/{TOLD}", os.O_CREAT | os.O_EXCL, 0o600))
    except OSError:  # Told already, or read-only here: a caller that can write will tell.
        return False
    return True
