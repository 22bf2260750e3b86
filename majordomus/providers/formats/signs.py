"""What the providers' `signs` modules have in common."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from majordomus.processes import Child
from majordomus.providers.events import UNKNOWN, WORKING
from majordomus.providers.formats.json_lines import newest_first
from majordomus.providers.outside import Seen, Sighting

Line = dict[str, Any]

_TAIL_BYTES = 2_000_000
_QUICKEST_ANSWER_SECONDS = 1


def latest_lines(transcript: str, holding: bytes = b'"timestamp"') -> Iterator[tuple[Line, float]]:
    """Those of the tail that say when they were written, with that time. The newest first."""
    for line in newest_first(transcript, holding, _TAIL_BYTES):
        try:
            written_at = datetime.fromisoformat(line["timestamp"]).timestamp()
        except (KeyError, TypeError, ValueError):
            continue
        yield line, written_at


def objects_at(fields: object, key: str) -> list[Line]:
    """Empty where there is no list under that key."""
    value = fields.get(key) if isinstance(fields, dict) else None
    return [one for one in value if isinstance(one, dict)] if isinstance(value, list) else []


def approval(last: Sighting, commands: Iterable[Child]) -> Seen | None:
    """Infer an approval, which no hook reports, from a command whose process started after the dialog opened."""
    started_at = max((command.started_at for command in commands), default=0)
    if started_at <= last.since:
        return None
    # One that began sooner than a person answers may be a parallel command, which needed no approval.
    return WORKING if started_at > last.since + _QUICKEST_ANSWER_SECONDS else UNKNOWN, started_at
