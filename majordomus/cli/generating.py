"""Setting a repository up, and keeping its wiring current."""

import click
from msgspec.structs import asdict

from majordomus.capabilities import adopting, generating
from majordomus.cli.common import Command, exit_with, force_option, formats, place, show
from majordomus.providers.registry import PROVIDERS
from majordomus.text import count, listing
from majordomus.views.file_changes import print_changes
from majordomus.views.terminal import say, table


@click.command(
    cls=Command,
    epilog="majordomus init\nmajordomus init --local\nmajordomus init --provider claude-code --provider codex",
)
@click.option("--provider", multiple=True, type=click.Choice(list(PROVIDERS)), help="By default, those found.")
@click.option("--local", is_flag=True, help="For you alone: keep the layer in git's own folder, and change no file.")
def init(provider: tuple[str, ...], local: bool) -> None:
    """Write the .ai/ layer, and generate from it.

    It asks nothing and keeps what you have written. `majordomus remove` takes its wiring out again.
    After `init --local`, a plain `init` moves that layer into the repository.
    """
    outcome = adopting.init(place(), provider, local=local)
    print_changes(outcome, "Already set up; nothing changed.")
    if not outcome.changes:
        return
    say("\nNext:", bold=True)
    steps = [
        *(_steps_for_agents() if local else [("commit these files", "or other worktrees and clones will not have it")]),
        *_steps_for_shell(),
        ("majordomus doctor", "says what is still missing"),
    ]
    if outcome.importable:
        steps.insert(
            0, ("majordomus import --dry-run", f"gives every agent what is in {listing(outcome.importable, 2)}")
        )
    table(steps, indent="  ")


def _steps_for_agents() -> list[tuple[str, str]]:
    from majordomus.personal.wiring import wirings  # A whole subsystem, which only a local layer needs.

    used = [wiring for wiring in wirings() if wiring.is_used()]
    if used and all(wiring.is_in_place() for wiring in used):
        return []
    return [("majordomus agents setup --write", "once per machine: your agents then get the hooks and tools")]


def _steps_for_shell() -> list[tuple[str, str]]:
    from majordomus.shell.setup import SHELLS, Shell  # Only `init` needs it.

    if any(not Shell(name).missing_lines() for name in SHELLS):
        return []
    return [("majordomus shell setup --write", "once per machine: a bare `claude` then starts working")]


@click.command(cls=Command, epilog="majordomus generate\nmajordomus generate --check --diff")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if anything is out of date.")
@click.option("--diff", is_flag=True, help="Write nothing; show what would change.")
@force_option
@formats
def generate(check: bool, diff: bool, force: bool) -> None:
    """Bring every generated file in line with the layer."""
    if check or diff:
        outcome = generating.generate_check(place(), with_diff=diff, force=force)
    else:
        outcome = generating.generate(place(), force=force)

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

    It then generates, so that every agent has them once, and ends with what each loads before and after.
    Run it again to bring back what teammates have changed in the providers' folders.
    """
    from majordomus.views.import_text import print_import  # It loads all of importing.

    result = adopting.import_existing(place(), dry_run=dry_run)
    found, loads = ([asdict(one) for one in records] for records in (result.reports, result.loads))
    changes = [{"action": action, "path": path} for action, path in result.outcome.changes]
    show({"found": found, "changes": changes, "loads": loads}, lambda _: print_import(result, dry_run=dry_run))
