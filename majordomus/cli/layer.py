"""Reading the layer: prompts, rules and the environment."""

import click

from majordomus.capabilities import layer
from majordomus.cli.common import Group, folder, formats, place, show
from majordomus.cli.shell import print_exports, rendered_prompt
from majordomus.layer.paths import RULES, shown_path
from majordomus.text import listing, tilde
from majordomus.views import json_types
from majordomus.views.terminal import say, table


@click.group(cls=Group)
def prompt() -> None:
    """List and render the repository's prompts."""


@prompt.command("list")
@formats
def prompt_list() -> None:
    """List the prompts."""
    show(layer.prompts(place()), lambda found: table((one["name"], one["description"]) for one in found["prompts"]))


@prompt.command("render", epilog="majordomus prompt render session-start")
@click.argument("name")
@formats
def prompt_render(name: str) -> None:
    """Print a prompt with its values filled in."""
    text = rendered_prompt(folder(), name)
    show({"name": name, "text": text}, lambda _: click.echo(text, nl=bool(text)))


@click.group(cls=Group)
def rules() -> None:
    """List and show the repository's rules."""


@rules.command("list", epilog="majordomus rules list --for src/app.py")
@click.option("--for", "path", metavar="PATH", default="", help="Only those that apply to this file.")
@formats
def rules_list(path: str) -> None:
    """List the rules."""

    def as_text(found: json_types.Rules) -> None:
        if not found["rules"]:
            home = shown_path(place().checkout.root, RULES)
            say("No rule applies." if path else f"No rules yet. Write one as Markdown in {home}/.")
            return
        rows = [
            (one["id"], _status_or_class(one), listing(one["paths"], 2) or one["applies"], one["summary"])
            for one in found["rules"]
        ]
        table(rows, ("RULE", "CLASS", "APPLIES", "SUMMARY"))

    show(layer.rules(place(), path), as_text)


@rules.command("show", epilog="majordomus rules show style@1")
@click.argument("id")
@formats
def rules_show(id: str) -> None:
    """Print one rule."""

    def as_text(rule: json_types.RuleText) -> None:
        say(f"{rule['id']}@{rule['version']} ({_status_or_class(rule)})", bold=True)
        facts = {
            "file": rule["file"],
            "applies": ", ".join(rule["paths"]) or rule["applies"],
            "check": rule["check"],
        }
        facts |= {"depends on": ", ".join(rule["depends_on"]), "tests": ", ".join(rule["tests"])}
        table(fact for fact in facts.items() if fact[1])
        say(f"\n{rule['text']}")

    show(layer.rule(place(), id), as_text)


@click.group(cls=Group)
def env() -> None:
    """What a shell is told on entering."""


@env.command("export", epilog='eval "$(majordomus env export --shell bash)"')
@click.option("--shell", type=click.Choice(["direnv", "bash", "zsh", "fish"]), default="bash", help="By default, bash.")
def env_export(shell: str) -> None:
    """Print the MAJORDOMUS_* variables as shell code. It starts nothing and never fails."""
    print_exports(click.get_current_context().meta.get("repo", "."), shell)


@env.command("status")
@formats
def env_status() -> None:
    """Show this checkout's project, server, paths and variables."""
    status = layer.env_status(place())
    server = status["server"]
    rows = [
        ("project", f"{status['project']} on {status['branch']}"),
        ("root", tilde(status["root"])),
        ("shell", "loaded" if status["loaded"] else "not loaded; run `direnv allow`"),
        ("server", f"{server['state']} {server['url'] or ''}"),
        *(("path", path) for path in status["path"]),
        *(("variable", f"{key}={value}") for key, value in status["variables"].items()),
    ]
    show(status, lambda _: table(rows))


def _status_or_class(rule: json_types.Rule) -> str:
    return rule["status"] if rule["status"] != "active" else "blocking" if rule["blocking"] else "advisory"
