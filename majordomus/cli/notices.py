"""What a person is told once, by whichever command comes first."""

import sys

from majordomus.git.checkout import enclosing_checkout
from majordomus.layer.superseded import claim_telling
from majordomus.views.layer_text import superseded_text


def tell_of_superseded_layer(folder: str) -> None:
    if (checkout := enclosing_checkout(folder)) and claim_telling(checkout):
        print(f"majordomus: {superseded_text(checkout)}", file=sys.stderr)
