"""What sessions leave behind."""

import sys

import click

from majordomus.capabilities import notes
from majordomus.cli.calling import call
from majordomus.cli.common import Command, Group, formats, show
from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, decode
from majordomus.notes.handover_markdown import parse_handover
from majordomus.views.note_lists import print_answered, print_decisions, print_handovers, print_questions
from majordomus.views.terminal import say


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
    if showing:
        show(notes.handovers(call()), print_handovers)
        return
    here, sections = call(), dict.fromkeys(given, "")
    if None in given.values() and sys.stdin and not sys.stdin.isatty():
        if len(content := sys.stdin.buffer.read(MEGABYTE + 1)) > MEGABYTE:
            raise Refusal("the handover is larger than the limit of 1 MB; shorten it")
        sections |= parse_handover(decode(content, "stdin"))
    sections |= {key: text for key, text in given.items() if text is not None}
    show(
        notes.handover(here, **sections),
        lambda one: say(f"Handover {one['id']} is stored for {one['branch']}."),
    )


@click.command(cls=Command, epilog='majordomus decision "Amounts are in cents" --why "Floats lose money"')
@click.argument("what", required=False)
@click.option("--why", default="", help="The reason.")
@click.option("--limit", default=50, type=click.IntRange(1), help="How many to list.")
@click.option("--replaces", default=0, metavar="ID", help="The decision that it takes the place of.")
@click.option("--pin", is_flag=True, help="Tell it before the others, however old it gets.")
@click.option("--retract", default=0, metavar="ID", help="Withdraw this decision.")
@formats
def decision(what: str | None, why: str, limit: int, replaces: int, pin: bool, retract: int) -> None:
    """Record a choice that should last, or list them."""
    if what is None and not (why or replaces or pin or retract):
        show(notes.decisions(call(), limit), print_decisions)
    elif not retract:
        result = notes.decision(call(), what or "", why, replaces, pin)
        show(result, lambda one: say(f"Decision {one['id']} is recorded."))
    elif what or replaces or pin:
        raise Refusal("a retraction takes no new decision; to put one in its place, use --replaces")
    else:
        show(notes.retract(call(), retract), lambda one: say(f"Decision {one['id']} is retracted."))


@click.group(cls=Group)
def question() -> None:
    """Ask what only a person can settle, and answer it."""


@question.command("add", epilog='majordomus question add "Do refunds need approval?"')
@click.argument("text")
@formats
def question_add(text: str) -> None:
    """Ask a question. Until it is answered, the task cannot be completed."""
    meanwhile = "Do other work or end your turn; the answer is brought to you."
    show(notes.question(call(), text), lambda one: say(f"Question {one['id']} is open. {meanwhile}"))


@question.command("answer", epilog='majordomus question answer 3 "Only above 100 euros"')
@click.argument("id", type=int)
@click.argument("text")
@formats
def question_answer(id: int, text: str) -> None:
    """Answer an open question. An agent may only record what its person answered to its own."""
    show(notes.answer(call(), id, text), print_answered)


@question.command("list")
@formats
def question_list() -> None:
    """List the open questions, then the last answered."""
    show(notes.questions(call()), print_questions)
