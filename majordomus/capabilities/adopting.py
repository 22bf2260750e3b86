"""Setting a repository up, and bringing along what it has."""

from collections.abc import Sequence

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.generate import importing
from majordomus.generate.importing.intake import Report
from majordomus.generate.initialise import initialise
from majordomus.generate.operations import Outcome


@capability("files", TYPED)
def init(place: Place, providers: Sequence[str]) -> Outcome:
    """Write the layer, and generate from it."""
    return initialise(place.checkout, providers)


@capability("files", TYPED)
def import_existing(place: Place, *, dry_run: bool) -> tuple[list[Report], Outcome]:
    """Copy the providers' rules, skills, commands and servers into the layer."""
    return importing.import_existing(place.checkout, dry_run=dry_run)
