"""Keeping the providers' files in line with the layer."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.generate import operations
from majordomus.generate.outcome import Outcome
from majordomus.layer.reader import Reader


@capability("files", TYPED)
def generate(place: Place, *, force: bool = False) -> Outcome:
    """Bring every generated file in line with the layer."""
    return operations.generate(place.checkout, force=force)


@capability("read", TYPED)
def generate_check(place: Place, *, with_diff: bool, force: bool) -> Outcome:
    """What `generate` would change."""
    return operations.check(Reader(place.checkout.root), with_diff=with_diff, force=force)
