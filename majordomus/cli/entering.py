"""`env export` and `prompt render` without click. The full commands call these too."""

import os
import sys

from majordomus.git.checkout import enclosing_checkout, find_checkout
from majordomus.layer.paths import is_supervised
from majordomus.shell.entering import export_script, render_prompt


def print_exports(folder: str, shell: str) -> None:
    """It never fails: a shell is waiting to evaluate what it prints."""
    try:
        if (checkout := enclosing_checkout(folder)) and is_supervised(checkout.root):
            sys.stdout.buffer.write(os.fsencode(export_script(checkout, shell) + "\n"))
    except Exception as error:
        from majordomus.cli.failure import report

        report(error, "/")


def rendered_prompt(folder: str, name: str) -> str:
    return render_prompt(find_checkout(folder), name, os.environ.get("MAJORDOMUS_PROVIDER", ""))
