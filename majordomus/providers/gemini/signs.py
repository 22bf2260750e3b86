"""What Gemini CLI shows of its status where no hook fires."""

from majordomus.providers.events import Status
from majordomus.providers.outside import Sighting


def look(last: Sighting) -> tuple[Status, float] | None:
    return None
