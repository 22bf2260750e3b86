"""Setting a repository up, and bringing along what it has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.generate.outcome import Outcome

if TYPE_CHECKING:
    from majordomus.generate.importing import Imported


@capability("files", TYPED)
def init(place: Place, providers: Sequence[str], *, local: bool = False) -> Outcome:
    """Write the layer, and generate from it. A local one is kept out of the checkout."""
    from majordomus.generate.initialise import initialise, initialise_local  # Loaded late, to keep `generate` fast.

    return (initialise_local if local else initialise)(place.checkout, providers)


@capability("files", TYPED)
def import_existing(place: Place, *, dry_run: bool) -> "Imported":
    """Copy the providers' rules, skills, commands and servers into the layer."""
    from majordomus.generate import importing  # Loaded late, to keep `generate` fast.

    return importing.import_existing(place.checkout, dry_run=dry_run)
