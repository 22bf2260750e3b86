"""Whether some words are a majordomus command, judged from click's own tree."""

import click

from majordomus.cli.common import subcommand, subcommands
from majordomus.doctor.commands import PLACEHOLDER
from majordomus.errors import suggestion


def problem_with(root: click.Command, words: list[str]) -> str | None:
    command, path, pending = root, "majordomus", list(words)
    while pending:
        word = pending.pop(0)
        if word == "--":
            return None
        if word.startswith("-") and len(word) > 1:
            if problem := _option_problem(command, path, word, pending):
                return problem
        elif isinstance(command, click.Group):
            if PLACEHOLDER.search(word):
                return None
            if not (inner := subcommand(command, word)):
                return f"`{path}` has no command '{word}'; {suggestion(word, subcommands(command))}"
            command, path = inner, f"{path} {word}"
        elif not PLACEHOLDER.search(word) and not any(isinstance(one, click.Argument) for one in command.params):
            return f"`{path}` takes no argument '{word}'; see `{path} --help`"
    return None


def _option_problem(command: click.Command, path: str, word: str, pending: list[str]) -> str | None:
    name, equals, value = word.partition("=")
    options = {spelling: one for one in command.params if isinstance(one, click.Option) for spelling in one.opts}
    if name in ("-h", "--help"):
        return None
    if not (option := options.get(name)):
        return f"`{path}` has no option '{name}'; {suggestion(name, options)}"
    if not option.is_flag and not equals and pending:
        value = pending.pop(0)
    if value and isinstance(option.type, click.Choice) and not PLACEHOLDER.search(value):
        choices = list(map(str, option.type.choices))
        return None if value in choices else f"{name} cannot be '{value}'; {suggestion(value, choices)}"
    return None
