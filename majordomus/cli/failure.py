"""Reporting an error that nothing else caught: one line for the user, and a traceback for the log."""

import sys

from majordomus.errors import Refusal, describe
from majordomus.git.checkout import enclosing_checkout
from majordomus.state.faults import log_fault, log_path
from majordomus.text import one_line


def report(error: Exception, folder: str) -> int:
    detail = ""
    if isinstance(error, Refusal):
        message, detail = str(error), error.detail
    elif isinstance(error, OSError):
        message = describe(error)
    else:
        message = f"unexpected {type(error).__name__}: {error}"
        if checkout := enclosing_checkout(folder):
            log_fault(checkout.state_dir, "command", error)
            message += f"; please report it, with the traceback in {log_path(checkout.state_dir)}"
    print(f"majordomus: {one_line(message, 2000)}", file=sys.stderr)
    if detail:
        print(detail, file=sys.stderr)
    return 1
