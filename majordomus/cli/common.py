"""What every command shares: `--repo`, `--format`, examples in its help, and its caller."""

import json
import os
import sys
from collections.abc import Callable
from typing import Any, TypeVar

import click

from majordomus.capabilities.place import Place
from majordomus.cli.notices import tell_of_superseded_layer
from majordomus.git.checkout import enclosing_checkout

Result = TypeVar("Result")


def _remember(context: click.Context, option: click.Parameter, value: str | None) -> None:
    if value is not None:
        context.meta[option.name or ""] = value


def repo_option(*, hidden: bool) -> click.Option:
    return click.Option(
        ["--repo"],
        type=click.Path(),
        metavar="DIR",
        help="Work in this checkout, not the current one.",
        hidden=hidden,
        expose_value=False,
        callback=_remember,
    )


formats = click.option(
    "--format",
    type=click.Choice(["text", "json"]),
    help="Text for people, or JSON for scripts.",
    expose_value=False,
    callback=_remember,
)
force_option = click.option("--force", is_flag=True, help="Override hand edits, and keep a copy of each.")


class Command(click.Command):
    """Its `epilog` is a list of examples, one a line. After `variadic`, each plain word is another value."""

    def __init__(self, *arguments: Any, variadic: str = "", **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._variadic = variadic
        self.params.append(repo_option(hidden=self.name != "majordomus"))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spelt: list[str] = []
        option = ""
        for word in args:
            if word.startswith("-"):
                option = word.partition("=")[0]
            elif option and option == self._variadic and spelt[-1] != option:
                spelt.append(option)
            spelt.append(word)
        return super().parse_args(ctx, spelt)

    def invoke(self, ctx: click.Context) -> Any:
        if sys.stderr.isatty() and not isinstance(self, click.Group):  # Without a terminal, nobody may see it.
            tell_of_superseded_layer(ctx.meta.get("repo", "."))
        return super().invoke(ctx)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if self.epilog:
            with formatter.section("Examples"):
                for line in self.epilog.split("\n"):
                    formatter.write(f"  {line}\n")


class Group(Command, click.Group):
    command_class = Command

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def folder() -> str:
    """The current folder, unless `--repo` names another checkout: typed paths start from here."""
    named: str | None = click.get_current_context().meta.get("repo")
    if named is None:
        return os.getcwd()
    here = enclosing_checkout(".")
    return os.getcwd() if here and here.root == os.path.realpath(named) else os.path.abspath(named)


def subcommands(command: click.Command) -> list[str]:
    return command.list_commands(click.Context(command)) if isinstance(command, click.Group) else []


def subcommand(command: click.Command, name: str) -> click.Command | None:
    return command.get_command(click.Context(command), name) if isinstance(command, click.Group) else None


def place() -> Place:
    return Place(folder(), "cli")


def wants_json() -> bool:
    return click.get_current_context().meta.get("format") == "json"


def show(result: Result, as_text: Callable[[Result], None]) -> None:
    if wants_json():
        click.echo(json.dumps(result, indent=2))
    else:
        as_text(result)


def exit_with(passed: bool) -> None:
    click.get_current_context().exit(0 if passed else 1)
