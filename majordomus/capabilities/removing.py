"""Taking Majordomus out of a repository."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.generate import removing
from majordomus.generate.outcome import Outcome
from majordomus.layer.paths import has_local_layer


@capability("files", TYPED)
def remove(place: Place, *, force: bool) -> Outcome:
    """Take out all that was generated or, first, the local layer."""
    if has_local_layer(place.checkout):
        from majordomus.generate.leaving_local import remove_local  # It loads all of `generate`.

        return remove_local(place.checkout)
    return removing.remove(place.checkout, force=force)
