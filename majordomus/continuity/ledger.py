"""What this clone remembers of publishing and fetching, in the `facts` table."""

import os

from majordomus.continuity.records import Published
from majordomus.continuity.remote import without_password
from majordomus.state import facts
from majordomus.state.database import Database

_PUBLISHED, _FETCHED, _REJECTED = "published ", "fetched ", "rejected "


def clone_id(db: Database) -> str:
    """Random, and tied to the state folder: a copy of a clone must not publish over the original."""
    folder = os.stat(db.state_dir).st_ino
    with db:
        known = facts.recall(db, "clone")
        if not known or known["folder"] != folder:
            former = [*former_ids(db), known["id"]] if known else []
            known = {"id": os.urandom(4).hex(), "folder": folder, "former": former}
            facts.remember(db, "clone", known)
    return str(known["id"])


def former_ids(db: Database) -> list[str]:
    """The ids that this clone had before it was moved to another disk or copied. The two look the same."""
    return list((facts.recall(db, "clone") or {}).get("former", []))


def has_used_a_remote(db: Database) -> bool:
    return facts.recall(db, "clone") is not None


def published(db: Database, remote: str) -> list[Published]:
    return list(facts.recall(db, _PUBLISHED + without_password(remote)) or [])


def set_published(db: Database, remote: str, records: list[Published]) -> None:
    facts.remember(db, _PUBLISHED + without_password(remote), records)


def remotes_published_to(db: Database) -> list[str]:
    return [name.removeprefix(_PUBLISHED) for name in facts.names(db, _PUBLISHED)]


def fetched(db: Database, remote: str) -> dict[str, str]:
    """The commit that was last read from each clone."""
    return dict(facts.recall(db, _FETCHED + without_password(remote)) or {})


def set_fetched(db: Database, remote: str, commits: dict[str, str]) -> None:
    facts.remember(db, _FETCHED + without_password(remote), commits)


def rejected(db: Database, remote: str) -> list[str]:
    """The clones whose ref could not be read, or not all be applied, when it was last tried."""
    return list(facts.recall(db, _REJECTED + without_password(remote)) or [])


def set_rejected(db: Database, remote: str, clones: list[str]) -> None:
    facts.remember(db, _REJECTED + without_password(remote), clones)


def forgotten(db: Database) -> set[str]:
    """The uids of the records that no fetch may bring back."""
    return set(facts.recall(db, "forgotten") or [])


def add_forgotten(db: Database, uids: set[str]) -> None:
    facts.remember(db, "forgotten", sorted(forgotten(db) | uids))


def drop_passwords(db: Database) -> None:
    """Release 0.1.0 named its facts by the remote's whole URL."""
    with db:
        for prefix in (_PUBLISHED, _FETCHED):
            for name in facts.names(db, prefix):
                if (plain := prefix + without_password(name.removeprefix(prefix))) != name:
                    facts.remember(db, plain, facts.recall(db, name))
                    facts.drop(db, name)
