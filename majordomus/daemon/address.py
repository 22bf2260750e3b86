"""The address that a repository's server keeps from one start to the next, for bookmarks and open tabs."""

import json
import re
import secrets
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import discard, read_bytes, write_atomically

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


def keep_address(state_dir: str, address: Address) -> None:
    write_atomically(_path(state_dir), json.dumps(address._asdict()).encode())


def forget_address(state_dir: str) -> None:
    discard(_path(state_dir))


def _path(state_dir: str) -> str:
    return f"{state_dir}/server.address"
