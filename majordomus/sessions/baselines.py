"""What a checkout looked like at one moment, so that later changes can be told from earlier ones."""

from __future__ import annotations

import json

from majordomus.files import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.git.checkout import Checkout
    from majordomus.state.database import Row
    from majordomus.workspace import Workspace

_MOST_FILES = 5000


def dirty_snapshot(root: str, dirty: list[str] | None) -> str:
    """JSON: each changed file with its signature, or null where that is unknown or too much to keep."""
    if dirty is None or len(dirty) > _MOST_FILES:
        return "null"
    return json.dumps({path: signature(f"{root}/{path}") for path in dirty})


def set_baseline(space: Workspace, session: Row, checkout: Checkout, snapshot: str) -> None:
    branch, head = checkout.position()
    sql = "INSERT OR REPLACE INTO baselines VALUES (?, ?, ?, ?, ?)"
    space.db.run(sql, session["id"], branch, head, snapshot, space.now)
