"""What sessions are told, and what they leave behind."""

import sys
import textwrap
from typing import TYPE_CHECKING

import click

from majordomus.cli.common import Command, Group, call, formats, show
from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, decode
from majordomus.providers import AGENTS
from majordomus.providers.agent import EVENTS
from majordomus.text import ago, count, listing, quoted, tilde
from majordomus.views.terminal import say, table

if TYPE_CHECKING:
    from majordomus.views import json_types as shapes


@click.command(cls=Command)
@formats
def context() -> None:
    """Print the briefing as of now."""
    from majordomus.capabilities import memory
    from majordomus.sessions.first_briefing import label_line

    def as_text(result: "shapes.Context") -> None:
        say(result["text"])
        for warning in result["warnings"]:
            say(f"Warning: {warning}.", colour="yellow")
        if result["briefing"]["label"] and not result["warnings"]:
            say(f"First {label_line(result['briefing'])}.")

    show(memory.context(call()), as_text)


@click.command(
    cls=Command,
    epilog='majordomus handover --objective "Add refunds" --state "Model done" --next "Write the route"\n'
    "majordomus handover < notes.md\nmajordomus handover --show",
)
@click.option("--objective", help="What the work is for.")
@click.option("--state", "--current-state", "current_state", help="Where it stands.")
@click.option("--next", "--next-action", "next_action", help="What to do first.")
@click.option("--show", "showing", is_flag=True, help="Print the handover that this branch is offered.")
@formats
def handover(showing: bool, **given: str | None) -> None:
    """Leave the next session on this branch what it needs.

    Give the three parts as options, or on stdin under the headings Objective, Current State and Next Action.
    """
    from majordomus.capabilities import memory
    from majordomus.notes.handover_markdown import parse_handover

    if showing:
        show(memory.handovers(call()), _handovers)
        return
    here, sections = call(), dict.fromkeys(given, "")
    if None in given.values() and sys.stdin and not sys.stdin.isatty():
        if len(content := sys.stdin.buffer.read(MEGABYTE + 1)) > MEGABYTE:
            raise Refusal("the handover is larger than the limit of 1 MB; shorten it")
        sections |= parse_handover(decode(content, "stdin"))
    sections |= {key: text for key, text in given.items() if text is not None}
    show(
        memory.handover(here, **sections),
        lambda one: say(f"Handover {one['id']} is stored for {one['branch']}."),
    )


@click.command(cls=Command, epilog='majordomus decision "Amounts are in cents" --why "Floats lose money"')
@click.argument("what", required=False)
@click.option("--why", default="", help="The reason.")
@click.option("--limit", default=50, type=click.IntRange(1), help="How many to list.")
@formats
def decision(what: str | None, why: str, limit: int) -> None:
    """Record a choice that should last, or list them."""
    from majordomus.capabilities import memory

    if what is None and not why:
        show(memory.decisions(call(), limit), _decisions)
    else:
        show(memory.decision(call(), what or "", why), lambda one: say(f"Decision {one['id']} is recorded."))


@click.group(cls=Group)
def question() -> None:
    """Ask what only a person can settle, and answer it."""


@question.command("add", epilog='majordomus question add "Do refunds need approval?"')
@click.argument("text")
@formats
def question_add(text: str) -> None:
    """Ask a question. Until it is answered, the task cannot be completed."""
    from majordomus.capabilities import memory

    show(memory.question(call(), text), lambda one: say(f"Question {one['id']} is open."))


@question.command("answer", epilog='majordomus question answer 3 "Only above 100 euros"')
@click.argument("id", type=int)
@click.argument("text")
@formats
def question_answer(id: int, text: str) -> None:
    """Answer an open question."""
    from majordomus.capabilities import memory

    show(memory.answer(call(), id, text), lambda one: say(f"Question {one['id']} is answered."))


@question.command("list")
@formats
def question_list() -> None:
    """List the open questions, then the last answered."""
    from majordomus.capabilities import memory

    show(memory.questions(call()), _questions)


@click.command(cls=Command, epilog="majordomus forget handover 12")
@click.argument("kind", type=click.Choice(["handover", "decision", "question", "task"]))
@click.argument("id", type=int)
@formats
def forget(kind: str, id: int) -> None:
    """Remove a record here, and from the next publish. It cannot be undone."""
    from majordomus.lifecycle import forgetting

    def as_text(result: forgetting.Forgotten) -> None:
        derived = f", with {count(len(result['derived']), 'derived handover')}" if result["derived"] else ""
        say(f"{kind.capitalize()} {id} is forgotten{derived}.")
        for place in result["remaining"]:
            say(f"Note: {place}.", colour="yellow")

    show(forgetting.forget(call().space, kind, id), as_text)


@click.group(cls=Group)
def session() -> None:
    """See what each session was told, and what it produced."""


@session.command("list")
@click.option("--limit", default=50, type=click.IntRange(1), help="How many to list.")
@formats
def session_list(limit: int) -> None:
    """List sessions, the latest first."""
    from majordomus.capabilities import memory

    def as_text(found: "shapes.Sessions") -> None:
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

    show(memory.sessions(call(), limit), as_text)


@session.command("show", epilog="majordomus session show 12")
@click.argument("name", required=False, metavar="[SESSION]")
@formats
def session_show(name: str | None) -> None:
    """Show one session, by id, name or number; by default, your own."""
    from majordomus.capabilities import memory

    def as_text(story: "shapes.SessionStory") -> None:
        peer = story["session"]
        say(f"{peer['name']} ({peer['left'] or 'attached'})", bold=True)
        facts = {"id": peer["session"], "where": f"{peer['branch']}, {tilde(peer['worktree'])}"}
        facts |= {
            "task": quoted(peer["intent"]) if peer["intent"] else "",
            "edited": listing(peer["edited"], 30),
        }
        table(fact for fact in facts.items() if fact[1])
        say()
        _told(story)
        for has_some, printer in (
            (story["handovers"], _handovers),
            (story["decisions"], _decisions),
            (story["questions"], _questions),
        ):
            if has_some:
                say()
                printer(story)

    here = call()
    if not (name := name or memory.briefing(here)["briefing"]["session"]):
        raise Refusal("no session has been briefed in this checkout; `majordomus session list` shows the others")
    show(memory.session(here, name), as_text)


@session.command("context", epilog="majordomus session context --path")
@click.argument("name", default="", metavar="[SESSION]")
@click.option("--path", is_flag=True, help="Print only where the file is.")
@formats
def session_context(name: str, path: bool) -> None:
    """Print a session's frozen briefing, and its label."""
    from majordomus.capabilities import memory
    from majordomus.sessions.first_briefing import label_line

    result = memory.briefing(call(), name)
    if path and result["told"] is None:
        raise Refusal(f"{label_line(result['briefing'])}; `majordomus context` gives a current one")
    show(result, (lambda found: click.echo(found["briefing"]["path"])) if path else _told)


@click.group(cls=Group)
def capture() -> None:
    """What the generated hooks call."""


@capture.command("session")
@click.option("--provider", required=True, type=click.Choice(list(AGENTS)), help="Whose payload is on stdin.")
@click.option("--event", required=True, type=click.Choice(EVENTS), help="What happened.")
def capture_session(provider: str, event: str) -> None:
    """Record a session's event, and reply in the provider's form. It always exits 0."""
    from majordomus.hooks.capture import capture as handle

    handle(provider, event)


def _told(result: "shapes.Told") -> None:
    from majordomus.sessions.first_briefing import label_line

    line = label_line(result["briefing"])
    say(line[0].upper() + line[1:], bold=True)
    if result["told"]:
        say(result["told"])


def _handovers(result: "shapes.Handovers") -> None:
    from majordomus.views.briefing import handover_title

    if not result["handovers"]:
        say("No handover for this branch.")
    for one in result["handovers"]:
        say(handover_title(one), bold=True)
        parts = {
            "Next Action": one["next_action"],
            "Objective": one["objective"],
            "Current State": one["current_state"],
        }
        for title, text in parts.items():
            say(f"{title}:\n{textwrap.indent(text, '> ', lambda _: True)}")
        if one["changed_files"]:
            say(f"Changed: {listing(one['changed_files'], 30)}")


def _decisions(result: "shapes.Decisions") -> None:
    if not result["decisions"]:
        say("No decisions yet.")
    table(
        (
            one["id"],
            ago(one["seconds_ago"]),
            one["author"],
            f"{quoted(one['what'], 900)} because {quoted(one['why'], 900)}",
        )
        for one in result["decisions"]
    )


def _questions(result: "shapes.Questions") -> None:
    if not result["questions"]:
        say("No questions.")
    table(
        (
            "answered" if one["answer"] else "open",
            one["id"],
            one["branch"],
            one["author"],
            quoted(one["question"], 900) + (f" -> {quoted(one['answer'], 900)}" if one["answer"] else ""),
        )
        for one in result["questions"]
    )
