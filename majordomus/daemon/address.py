"""The address that a repository's server keeps from one start to the next, for bookmarks and open tabs."""

import json
import os
import pwd
import re
import secrets
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import discard, read_bytes, write_atomically
from majordomus.state.folder import private_folder

_TOKEN_BYTES = 20
_FIRST_PERSONS_UID = 500  # macOS starts at 501 and Linux at 1000. Services lie below.


class Address(NamedTuple):
    """`seal` lets an open page recognise its server after a restart. No request carries it."""

    port: int
    secret: str
    seal: str


def new_token() -> str:
    return secrets.token_hex(_TOKEN_BYTES)


def may_keep_address(state_dir: str) -> bool:
    """Another person here could take the port while the server is down, and be reached by a bookmark."""
    return os.path.exists(_consent_path(state_dir)) or not _is_shared_machine()


def kept_address(state_dir: str) -> Address | None:
    try:
        kept = Address(**json.loads(read_bytes(_address_path(state_dir)) or b""))
        has_tokens = all(re.fullmatch(f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}", one) for one in (kept.secret, kept.seal))
        return kept if has_tokens and isinstance(kept.port, int) and 0 < kept.port < 2**16 else None
    except (ValueError, TypeError, OSError, Refusal):
        return None


def keep_address(state_dir: str, address: Address) -> None:
    write_atomically(_address_path(state_dir), json.dumps(address._asdict()).encode())


def consent_to_keeping(state_dir: str) -> None:
    private_folder(state_dir)
    write_atomically(_consent_path(state_dir), b"")


def forget_address(state_dir: str) -> None:
    discard(_address_path(state_dir))
    discard(_consent_path(state_dir))


def _is_shared_machine() -> bool:
    accounts = pwd.getpwall()
    if os.getuid() not in (account.pw_uid for account in accounts):
        return True  # A directory service knows this user, and so others that it does not list.
    return any(
        account.pw_uid >= _FIRST_PERSONS_UID
        and account.pw_uid != os.getuid()
        and not account.pw_shell.endswith(("/nologin", "/false"))
        for account in accounts
    )


def _address_path(state_dir: str) -> str:
    return f"{state_dir}/server.address"


def _consent_path(state_dir: str) -> str:
    return f"{state_dir}/server.keep-address"
