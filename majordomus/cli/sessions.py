"""What sessions are told, and what became of each."""

import click

from majordomus.capabilities import sessions
from majordomus.cli.calling import call
from majordomus.cli.common import Command, Group, formats, show
from majordomus.errors import Refusal
from majordomus.providers import AGENTS
from majordomus.providers.agent import EVENTS
from majordomus.text import ago, listing, quoted, tilde
from majordomus.views import json_types
from majordomus.views.git_text import first_briefing_line
from majordomus.views.note_lists import print_decisions, print_handovers, print_questions, print_told
from majordomus.views.terminal import say, table


@click.command(cls=Command)
@formats
def context() -> None:
    """Print the briefing as of now."""

    def as_text(result: json_types.Context) -> None:
        say(result["text"])
        for warning in result["warnings"]:
            say(f"Warning: {warning}.", colour="yellow")
        if result["briefing"]["label"] and not result["warnings"]:
            say(f"First {first_briefing_line(result['briefing'])}.")

    show(sessions.context(call()), as_text)


@click.group(cls=Group)
def session() -> None:
    """See what each session was told, and what it produced."""


@session.command("list")
@click.option("--limit", default=50, type=click.IntRange(1), help="How many to list.")
@formats
def session_list(limit: int) -> None:
    """List sessions, the latest first."""

    def as_text(found: json_types.Sessions) -> None:
        if not found["sessions"]:
            say("No sessions yet. Start an agent here.")
            return
        rows = [
            (
                one["id"],
                one["name"],
                one["left"] or "attached",
                one["branch"],
                ago(one["last_seen_seconds_ago"]),
                tilde(one["worktree"]),
            )
            for one in found["sessions"]
        ]
        table(rows, ("ID", "SESSION", "STATE", "BRANCH", "SEEN", "WORKTREE"))

    show(sessions.sessions(call(), limit), as_text)


@session.command("show", epilog="majordomus session show 12")
@click.argument("name", required=False, metavar="[SESSION]")
@formats
def session_show(name: str | None) -> None:
    """Show one session, by id, name or number; by default, your own."""

    def as_text(story: json_types.SessionStory) -> None:
        peer = story["session"]
        say(f"{peer['name']} ({peer['left'] or 'attached'})", bold=True)
        facts = {"id": peer["session"], "where": f"{peer['branch']}, {tilde(peer['worktree'])}"}
        worked_on = [
            (f"task {one['id']}", quoted(one["intent"]) + (f", {one['outcome']}" if one["outcome"] else ""))
            for one in story["tasks"]
        ]
        table(fact for fact in (*facts.items(), *worked_on, ("edited", listing(peer["edited"], 30))) if fact[1])
        say()
        print_told(story)
        for has_some, printer in (
            (story["handovers"], print_handovers),
            (story["decisions"], print_decisions),
            (story["questions"], print_questions),
        ):
            if has_some:
                say()
                printer(story)

    here = call()
    if not (name := name or sessions.briefing(here)["briefing"]["session"]):
        raise Refusal("no session has been briefed in this checkout; `majordomus session list` shows the others")
    show(sessions.session(here, name), as_text)


@session.command("context", epilog="majordomus session context --path")
@click.argument("name", default="", metavar="[SESSION]")
@click.option("--path", is_flag=True, help="Print only where the file is.")
@formats
def session_context(name: str, path: bool) -> None:
    """Print a session's frozen briefing, and its label."""
    result = sessions.briefing(call(), name)
    if path and result["told"] is None:
        raise Refusal(f"{first_briefing_line(result['briefing'])}; `majordomus context` gives a current one")
    show(result, (lambda found: click.echo(found["briefing"]["path"])) if path else print_told)


@click.group(cls=Group)
def capture() -> None:
    """What the generated hooks call."""


@capture.command("session")
@click.option("--provider", required=True, type=click.Choice(list(AGENTS)), help="Whose payload is on stdin.")
@click.option("--event", required=True, type=click.Choice(EVENTS), help="What happened.")
def capture_session(provider: str, event: str) -> None:
    """Record a session's event, and reply in the provider's form. It always exits 0."""
    from majordomus.capture import capture as handle

    handle(provider, event)
