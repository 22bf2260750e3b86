"""Handovers, each labelled against the checkout or branch that it belongs to."""

from majordomus.notes.handovers import Handover
from majordomus.owed.branch_places import Places
from majordomus.views import note_types
from majordomus.views.as_json import handover_json
from majordomus.workspace import Workspace


def placed_json(space: Workspace, places: Places, handover: Handover) -> note_types.Handover:
    place = places.of(handover.mark)
    return handover_json(places.seen_from(place) if place else space, handover)
