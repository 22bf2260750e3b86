"""Reading the layer: prompts, rules, the environment and the evidence."""

from typing import TYPE_CHECKING

import click

from majordomus.cli.common import Group, call, checkout, exit_with, folder, formats, show
from majordomus.text import ago, listing, tilde
from majordomus.views.terminal import say, table

if TYPE_CHECKING:
    from majordomus.views import json_types as shapes


@click.group(cls=Group)
def prompt() -> None:
    """List and render the repository's prompts."""


@prompt.command("list")
@formats
def prompt_list() -> None:
    """List the prompts."""
    from majordomus.capabilities.layer import prompts

    show(prompts(call()), lambda found: table((one["name"], one["description"]) for one in found["prompts"]))


@prompt.command("render", epilog="majordomus prompt render session-start")
@click.argument("name")
@formats
def prompt_render(name: str) -> None:
    """Print a prompt with its values filled in."""
    from majordomus.cli.entering import rendered_prompt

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
    from majordomus.capabilities import layer

    def as_text(found: "shapes.Rules") -> None:
        if not found["rules"]:
            say("No rule applies." if path else "No rules yet. Write one as Markdown in .ai/repo/rules/.")
            return
        rows = [
            (one["id"], _standing(one), listing(one["paths"], 2) or one["applies"], one["summary"])
            for one in found["rules"]
        ]
        table(rows, ("RULE", "CLASS", "APPLIES", "SUMMARY"))

    show(layer.rules(call(), path), as_text)


@rules.command("show", epilog="majordomus rules show style@1")
@click.argument("id")
@formats
def rules_show(id: str) -> None:
    """Print one rule."""
    from majordomus.capabilities import layer

    def as_text(rule: "shapes.RuleText") -> None:
        say(f"{rule['id']}@{rule['version']} ({_standing(rule)})", bold=True)
        facts = {
            "file": rule["file"],
            "applies": ", ".join(rule["paths"]) or rule["applies"],
            "check": rule["check"],
        }
        facts |= {"depends on": ", ".join(rule["depends_on"]), "tests": ", ".join(rule["tests"])}
        table(fact for fact in facts.items() if fact[1])
        say(f"\n{rule['text']}")

    show(layer.rule(call(), id), as_text)


@click.group(cls=Group)
def env() -> None:
    """What a shell is told on entering."""


@env.command("export", epilog='eval "$(majordomus env export --shell bash)"')
@click.option("--shell", type=click.Choice(["direnv", "bash", "zsh", "fish"]), default="bash", help="By default, bash.")
def env_export(shell: str) -> None:
    """Print the MAJORDOMUS_* variables as shell code. It starts nothing and never fails."""
    from majordomus.cli.entering import print_exports

    print_exports(click.get_current_context().meta.get("repo", "."), shell)


@env.command("status")
@formats
def env_status() -> None:
    """Show this checkout's project, server, paths and variables."""
    import os

    from majordomus.cli.server import server_status
    from majordomus.layer.policy import load_policy
    from majordomus.layer.reader import Reader

    here = checkout()
    policy, server = load_policy(Reader(here.root)), server_status(here)
    loaded = os.path.realpath(os.environ.get("MAJORDOMUS_ROOT") or "/") == here.root
    name = policy.project.name or os.path.basename(here.root)
    status = {"root": here.root, "project": name, "branch": here.branch, "loaded": loaded, "server": server}
    rows = [
        ("project", f"{name} on {here.branch}"),
        ("root", tilde(here.root)),
        ("shell", "loaded" if loaded else "not loaded; run `direnv allow`"),
        ("server", f"{server['state']} {server['url'] or ''}"),
        *(("path", path) for path in policy.env.path),
        *(("variable", f"{key}={value}") for key, value in policy.env.variables.items()),
    ]
    show(status | {"path": policy.env.path, "variables": policy.env.variables}, lambda _: table(rows))


@click.group(cls=Group)
def evidence() -> None:
    """Back each promise with a recorded run."""


@evidence.command("record", epilog="majordomus evidence record\nmajordomus evidence record session-start-prompt")
@click.argument("ids", nargs=-1, metavar="[ID]...")
@formats
def evidence_record(ids: tuple[str, ...]) -> None:
    """Run the guarantees' tests, and store each outcome. Exits 1 unless all are proven."""
    from majordomus.runs.evidence import record

    result: shapes.Evidence = {"guarantees": record(call().space, ids)}
    show(result, _proofs)
    exit_with(all(proof["verdict"] == "proven" for proof in result["guarantees"]))


@evidence.command("show")
@formats
def evidence_show() -> None:
    """Give each guarantee's verdict for this tree. Exits 1 if one is failing or dangling."""
    from majordomus.capabilities import layer

    show(result := layer.evidence(call()), _proofs)
    exit_with(not any(proof["verdict"] in ("failing", "dangling") for proof in result["guarantees"]))


def _proofs(result: "shapes.Evidence") -> None:
    if not result["guarantees"]:
        say("No guarantees yet. Declare them in .ai/repo/guarantees.yaml.")
    table(
        (
            proof["verdict"],
            proof["id"],
            "" if proof["ran_seconds_ago"] is None else ago(proof["ran_seconds_ago"]),
            f"gone: {listing(proof['missing'])}" if proof["missing"] else proof["statement"],
        )
        for proof in result["guarantees"]
    )


def _standing(rule: "shapes.Rule") -> str:
    return rule["status"] if rule["status"] != "active" else "blocking" if rule["blocking"] else "advisory"
