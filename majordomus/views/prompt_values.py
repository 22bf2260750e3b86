"""What a prompt may say of the repository's state. Intents are other sessions' words, so they arrive quoted."""

from typing import Any

from majordomus.git.checkout import Checkout
from majordomus.layer.settings import Settings
from majordomus.overlap.holders import Holders
from majordomus.text import quoted
from majordomus.workspace import open_workspace


def state_values(checkout: Checkout, settings: Settings) -> dict[str, Any]:
    holders = Holders(open_workspace(checkout, settings, read_only=True))
    peers = [
        {"name": holder.name, "branch": holder.branch, "intent": quoted(holder.task.intent) if holder.task else ""}
        for holder in filter(None, map(holders.of_session, holders.roster.attached))
    ]
    left = [task for task in holders.attendances.unattended(checkout.branch) if not task.origin]
    return {"peers": peers, "task": {"id": left[0].id, "intent": quoted(left[0].intent)} if left else None}
