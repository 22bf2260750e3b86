"""The log of faults that nobody was there to see. `doctor` reads it."""

import os
import time

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.state.folder import private_folder
from majordomus.text import one_line

_ROTATE_AT = 256 * 1024


def log_path(state_dir: str) -> str:
    return f"{state_dir}/faults.log"


def log_fault(state_dir: str, where: str, error: BaseException) -> None:
    cause = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
    entry = f"{_timestamp(time.time())} {where}: {one_line(cause, 400)}\n"
    if not isinstance(error, Refusal):
        import traceback  # Slow to load, and every hook and command loads this module.

        entry += "".join(traceback.format_tb(error.__traceback__))
    try:
        path = log_path(private_folder(state_dir))
        with open(path, "a", encoding="utf-8", errors="replace") as log:
            log.write(entry)
            if log.tell() > _ROTATE_AT:
                os.replace(path, f"{path}.1")
    except OSError:
        pass  # A read-only or full disk: there is nowhere left to say it.


def recent_faults(state_dir: str, seconds: float = 86400) -> list[str]:
    since = _timestamp(time.time() - seconds)
    lines = (read_bytes(log_path(state_dir)) or b"").decode(errors="replace").splitlines()
    return [line for line in lines if line[:1].isdigit() and line >= since]


def _timestamp(when: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(when))
