"""Setting a repository and a shell up."""

import functools

import click

from majordomus.cli import output
from majordomus.cli.common import Command, Group, checkout, exit_with, folder, formats, show
from majordomus.cli.output import say, table
from majordomus.providers.registry import PROVIDERS
from majordomus.text import count, listing, tilde

force_option = click.option("--force", is_flag=True, help="Override hand edits, and keep a copy of each.")


@click.command(cls=Command, epilog="majordomus init\nmajordomus init --provider claude-code --provider codex")
@click.option("--provider", multiple=True, type=click.Choice(list(PROVIDERS)), help="By default, those found.")
def init(provider: tuple[str, ...]) -> None:
    """Write the .ai/ layer, and generate from it.

    It asks nothing and keeps what you have written. `majordomus remove` takes its wiring out again.
    """
    from majordomus.cli.changes import print_changes
    from majordomus.generate.initialise import initialise

    outcome = initialise(checkout(), provider)
    print_changes(outcome, "Already set up; nothing changed.")
    if not outcome.changes:
        return
    say("\nNext:", bold=True)
    steps = [
        ("commit these files", "or other worktrees and clones will not have it"),
        ("majordomus shell setup --write", "once per machine: a bare `claude` then starts working"),
        ("majordomus doctor", "says what is still missing"),
    ]
    if outcome.importable:
        steps.insert(
            0, ("majordomus import --dry-run", f"gives every agent what is in {listing(outcome.importable, 2)}")
        )
    table(steps, indent="  ")


@click.command(cls=Command, epilog="majordomus generate\nmajordomus generate --check --diff")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if anything is out of date.")
@click.option("--diff", is_flag=True, help="Write nothing; show what would change.")
@force_option
@formats
def generate(check: bool, diff: bool, force: bool) -> None:
    """Bring every generated file in line with the layer."""
    from majordomus.cli.changes import print_changes
    from majordomus.generate import operations
    from majordomus.layer.reader import Reader

    if check or diff:
        outcome = operations.check(Reader(checkout().root), with_diff=diff, force=force)
    else:
        outcome = operations.generate(checkout(), force=force)

    def as_text(_: object) -> None:
        if outcome.diff:
            for line in outcome.diff.split("\n"):
                say(line, colour={"+": "green", "-": "red", "@": "cyan"}.get(line[:1]))
        else:
            print_changes(outcome)
        if check and outcome.changes:
            say(f"{count(len(outcome.changes), 'file')} out of date; run `majordomus generate`.", err=True)

    show({"changes": [{"action": action, "path": path} for action, path in outcome.changes]}, as_text)
    exit_with(not (check and outcome.changes))


@click.command("import", cls=Command, epilog="majordomus import --dry-run\nmajordomus import")
@click.option("--dry-run", is_flag=True, help="Write nothing; say what would happen.")
@formats
def import_(dry_run: bool) -> None:
    """Bring your rules, skills, commands and MCP servers along.

    It then generates, so that every provider has them. The originals keep their bytes.
    """
    from msgspec.structs import asdict

    from majordomus.cli.changes import print_changes
    from majordomus.generate.importing import import_existing

    reports, outcome = import_existing(checkout(), dry_run=dry_run)

    def as_text(_: object) -> None:
        table((one.result, one.source, one.detail if one.result == "left" else f"-> {one.detail}") for one in reports)
        if not reports:
            say("Nothing to import.")
        if outcome.changes:
            say("\nIt would write:" if dry_run else "\nWritten:", bold=True)
            print_changes(outcome)

    changes = [{"action": action, "path": path} for action, path in outcome.changes]
    show({"found": [asdict(one) for one in reports], "changes": changes}, as_text)


@click.command(cls=Command)
@force_option
def remove(force: bool) -> None:
    """Take out all that was generated. Your files and .ai/ stay."""
    from majordomus.cli.changes import print_changes
    from majordomus.generate import operations

    print_changes(operations.remove(checkout(), force=force), "Nothing generated is here.")


@click.group(cls=Group)
def shell() -> None:
    """Make a bare claude, codex or gemini start working."""


@shell.command("setup", epilog="majordomus shell setup\nmajordomus shell setup --shell zsh --write")
@click.option("--shell", "name", type=click.Choice(["bash", "zsh", "fish"]), help="By default, the one you are in.")
@click.option("--write", is_flag=True, help="Add the lines to your rc file, once.")
@click.pass_context
def shell_setup(context: click.Context, name: str | None, write: bool) -> None:
    """Print the lines that load the wrapper and the completions.

    Both are copied to ~/.local/share/majordomus/, where an upgrade does not move them.
    """
    from click.shell_completion import get_completion_class

    from majordomus.shell.setup import Shell, detect_shell

    chosen = Shell(name) if name else detect_shell()
    completer = get_completion_class(chosen.name)
    assert completer
    completion = completer(context.find_root().command, {}, "majordomus", "_MAJORDOMUS_COMPLETE")
    chosen.install(completion.source_template % completion.source_vars())
    if not write:
        say("\n".join(chosen.lines()))
        say(f"Add these lines to {tilde(chosen.rc_file)}, or run `majordomus shell setup --write`.", err=True)
    elif chosen.add_to_rc_file():
        say(f"Added to {tilde(chosen.rc_file)}. Open a new shell to use it.")
    else:
        say(f"{tilde(chosen.rc_file)} has the lines already.")


@click.command(cls=Command)
@click.option("--repository-only", is_flag=True, help="Skip your own set-up, and run no hook or shell. For CI.")
@formats
@click.pass_context
def doctor(context: click.Context, repository_only: bool) -> None:
    """Check that the wiring works, and say how to mend what does not.

    A fault of the repository exits 1. A gap in your own set-up is a warning.
    """
    from majordomus.cli.resolve import problem_with
    from majordomus.doctor import examine
    from majordomus.sessions.caller import Caller

    resolve = functools.partial(problem_with, context.find_root().command)
    result = examine(checkout(), Caller.of_this_process(folder()), resolve, repository_only=repository_only)
    show(result, output.findings)
    exit_with(result["passed"])
