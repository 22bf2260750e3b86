"""The `receipts` table: what recent hook calls were answered, so that one which is sent again counts once."""

import time
from typing import NamedTuple

from majordomus.providers.events import Reply
from majordomus.state.database import Database
from majordomus.state.table import Table

_KEPT_SECONDS = 20  # A hook's client has given up by then.


class Receipt(NamedTuple):
    call_id: str
    text: str
    denies: bool
    given_at: float


_RECEIPTS = Table("receipts", Receipt, ("call_id",))


def earlier_reply(db: Database, call_id: str) -> Reply | None:
    receipt = _RECEIPTS.first(db, "call_id = ?", call_id)
    return Reply(receipt.text, receipt.denies) if receipt else None


def keep(db: Database, call_id: str, reply: Reply) -> Reply:
    """Call it in the transaction that stores what the call did."""
    _RECEIPTS.delete(db, "given_at < ?", time.time() - _KEPT_SECONDS)
    _RECEIPTS.write(db, Receipt(call_id=call_id, text=reply.text, denies=reply.denies, given_at=time.time()))
    return reply


def clear(db: Database) -> None:
    _RECEIPTS.delete(db, "1")
