"""Whether everything works on this person's machine."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.doctor import examine
from majordomus.doctor.commands import Resolver
from majordomus.sessions.caller import this_process
from majordomus.views.json_types import Findings


@capability("process", TYPED)
def doctor(place: Place, resolve: Resolver, *, repository_only: bool) -> Findings:
    """Check that the wiring works, and say how to mend what does not."""
    return examine(place.checkout, this_process(place.folder), resolve, repository_only=repository_only)
