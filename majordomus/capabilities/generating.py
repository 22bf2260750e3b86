"""Keeping the providers' files in line with the layer."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.generate import operations
from majordomus.generate.operations import Outcome
from majordomus.layer.paths import has_local_layer
from majordomus.layer.reader import Reader


@capability("files", TYPED)
def generate(place: Place, *, force: bool = False) -> Outcome:
    """Bring every generated file in line with the layer."""
    return operations.generate(place.checkout, force=force)


@capability("read", TYPED)
def generate_check(place: Place, *, with_diff: bool, force: bool) -> Outcome:
    """What `generate` would change."""
    return operations.check(Reader(place.checkout.root), with_diff=with_diff, force=force)


@capability("files", TYPED)
def remove(place: Place, *, force: bool) -> Outcome:
    """Take out all that was generated or, first, the local layer."""
    if has_local_layer(place.checkout):
        from majordomus.generate.leaving_local import remove_local  # Loaded late, to keep `generate` fast.

        return remove_local(place.checkout)
    return operations.remove(place.checkout, force=force)
