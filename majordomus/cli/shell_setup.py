"""This person's own shell."""

import click
from click.shell_completion import get_completion_class

from majordomus.capabilities import shell as setup
from majordomus.cli.common import Group, place
from majordomus.shell.setup import SHELLS, Shell, detect_shell
from majordomus.text import tilde
from majordomus.views import terminal
from majordomus.views.terminal import say


@click.group(cls=Group)
def shell() -> None:
    """Make a bare claude, codex or other agent start working."""


@shell.command("setup", epilog="majordomus shell setup\nmajordomus shell setup --shell zsh --write")
@click.option("--shell", "name", type=click.Choice(["bash", "zsh", "fish"]), help="By default, the one you are in.")
@click.option("--write", is_flag=True, help="Add the lines to your rc file, once.")
@click.option(
    "--remove", is_flag=True, help="Take the lines and the copies away: for every shell, unless one is named."
)
@click.pass_context
def shell_setup(context: click.Context, name: str | None, write: bool, remove: bool) -> None:
    """Print the lines that load the wrapper and the completions.

    Both are copied to ~/.local/share/majordomus/, where an upgrade does not move them.
    """
    if write and remove:
        raise click.UsageError("choose one of --write and --remove")
    if remove:
        _remove([Shell(one) for one in SHELLS if name in (None, one)])
        return
    chosen = Shell(name) if name else detect_shell()
    completer = get_completion_class(chosen.name)
    assert completer
    completion = completer(context.find_root().command, {}, "majordomus", "_MAJORDOMUS_COMPLETE")
    was_added = setup.shell_setup(place(), chosen, completion.source_template % completion.source_vars(), write=write)
    if not write:
        say("\n".join(chosen.lines()))
        say(f"Add these lines to {tilde(chosen.rc_file)}, or run `majordomus shell setup --write`.", err=True)
    elif was_added:
        say(f"Added to {tilde(chosen.rc_file)}. Open a new shell to use it.")
    else:
        say(f"{tilde(chosen.rc_file)} has the lines already.")


def _remove(shells: list[Shell]) -> None:
    removal = setup.shell_remove(place(), shells)
    rows = [(edit.action, tilde(edit.path)) for edit in removal.edits]
    terminal.table([*rows, *(("keep", f"{tilde(path)}: {reason}") for path, reason in removal.kept.items())])
    say("Removed. Shells that are open keep the wrapper until they end." if rows else "Nothing to remove.")
