"""The address that a repository's server keeps from one start to the next, once its user has asked for that.

By default none is kept: another user could take the port while the server is down, and be reached by a bookmark.
"""

import json
import os
import re
import secrets
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import discard, read_bytes, write_atomically
from majordomus.state.folder import private_folder

_TOKEN_BYTES = 20


class Address(NamedTuple):
    """`seal` lets an open page recognise its server after a restart. No request carries it."""

    port: int
    secret: str
    seal: str


def new_token() -> str:
    return secrets.token_hex(_TOKEN_BYTES)


def kept_address(state_dir: str) -> Address | None:
    try:
        kept = Address(**json.loads(read_bytes(_path(state_dir)) or b""))
        has_tokens = all(re.fullmatch(f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}", one) for one in (kept.secret, kept.seal))
        return kept if has_tokens and isinstance(kept.port, int) and 0 < kept.port < 2**16 else None
    except (ValueError, TypeError, OSError, Refusal):
        return None


def start_keeping(state_dir: str) -> None:
    """An empty file is the request, which the next server fills in."""
    if not os.path.exists(_path(state_dir)):
        private_folder(state_dir)
        write_atomically(_path(state_dir), b"")


def keep_if_asked(state_dir: str, address: Address) -> None:
    if os.path.exists(_path(state_dir)):
        write_atomically(_path(state_dir), json.dumps(address._asdict()).encode())


def forget_address(state_dir: str) -> None:
    discard(_path(state_dir))


def _path(state_dir: str) -> str:
    return f"{state_dir}/server.address"
