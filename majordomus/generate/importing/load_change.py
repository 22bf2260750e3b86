"""What an import does to each agent's load."""

from collections.abc import Iterable

from msgspec import Struct

from majordomus.generate.plan import Plan
from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.loads.model import bytes_every_turn, load_of
from majordomus.providers.registry import PROVIDERS


class LoadChange(Struct):
    """`before` and `after` are the bytes that it loads on every turn, from the root. `gains` is what is new to it."""

    provider: str
    before: int
    after: int
    gains: dict[str, int]


def load_changes(reader: Reader, plan: Plan, providers: Iterable[str]) -> list[LoadChange]:
    """Call it before the plan is carried out."""
    present, planned = Files(reader), Files(reader, {change.path: change.after for change in plan.changes})
    found = []
    for name in providers:
        before, after = (load_of(files, PROVIDERS[name]) for files in (present, planned))
        gains = {
            kind: len(
                {one.name for one in after if one.kind == kind} - {one.name for one in before if one.kind == kind}
            )
            for kind in ("skill", "command", "server")
        }
        found.append(LoadChange(name, bytes_every_turn(before), bytes_every_turn(after), gains))
    return found
