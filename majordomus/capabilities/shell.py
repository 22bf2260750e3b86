"""This person's own shell."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.shell.setup import Removal, Shell, remove_shells


@capability("files", TYPED)
def shell_setup(place: Place, shell: Shell, completions: str, *, write: bool) -> bool:
    """Install the wrapper and the completions and, with `write`, add the lines that load them if they are missing."""
    shell.install(completions)
    return write and shell.add_to_rc_file()


@capability("files", TYPED)
def shell_remove(place: Place, shells: list[Shell]) -> Removal:
    """Take our lines out of these shells' rc files, and delete the wrapper and the completions."""
    return remove_shells(shells)
