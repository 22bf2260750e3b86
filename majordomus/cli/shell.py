"""`env export` and `prompt render` without click. The full commands call these too."""

import os
import sys

from majordomus.capabilities.entering import env_export, prompt_render
from majordomus.capabilities.place import Place
from majordomus.cli.failure import report
from majordomus.cli.notices import tell_of_superseded_layer


def print_exports(folder: str, shell: str) -> None:
    """It never fails: a shell is waiting to evaluate what it prints."""
    try:
        sys.stdout.buffer.write(os.fsencode(env_export(Place(folder, "cli"), shell)))
    except Exception as error:
        report(error, "/")


def rendered_prompt(folder: str, name: str) -> str:
    provider = os.environ.get("MAJORDOMUS_PROVIDER", "")
    if provider or sys.stderr.isatty():
        tell_of_superseded_layer(folder)
    return prompt_render(Place(folder, "cli"), name, provider)
