"""Briefings, handovers, decisions and questions, in a terminal."""

import textwrap

from majordomus.text import ago, listing, quoted
from majordomus.views import json_types, note_types
from majordomus.views.git_text import first_briefing_line
from majordomus.views.message_lists import DELIVERY
from majordomus.views.note_text import handover_title
from majordomus.views.terminal import say, table


def print_told(result: json_types.Told) -> None:
    line = first_briefing_line(result["briefing"])
    say(line[0].upper() + line[1:], bold=True)
    if result["told"]:
        say(result["told"])


def print_handovers(result: json_types.Handovers) -> None:
    if not result["handovers"]:
        say("No handover is offered here. `majordomus task show ID` has each task's own.")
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


def print_decisions(result: json_types.Decisions) -> None:
    if not result["decisions"]:
        say("No decisions yet.")
    table(
        (
            one["id"],
            _standing(one),
            ago(one["seconds_ago"]),
            one["author"],
            f"{quoted(one['what'], 900)} because {quoted(one['why'], 900)}",
        )
        for one in result["decisions"]
    )


def print_questions(result: json_types.Questions) -> None:
    if not result["questions"]:
        say("No questions.")
    table(
        (
            "answered" if one["answer"] else "open",
            one["id"],
            one["branch"],
            one["author"],
            quoted(one["question"], 900) + _answer(one),
        )
        for one in result["questions"]
    )


def print_answered(question: note_types.Question) -> None:
    reader = f"The agent that has or takes task {question['task']}" if question["task"] else "Its agent"
    delivery = {"waking": " Its agent is being woken.", "waiting": f" {reader} gets that at its next step."}
    say(f"Question {question['id']} is answered.{delivery.get(question['delivery'] or '', '')}")


def _standing(decision: note_types.Decision) -> str:
    if decision["state"] == "replaced":
        return f"replaced by {decision['replaced_by']}"
    return "pinned" if decision["pinned"] and decision["state"] == "standing" else decision["state"]


def _answer(question: note_types.Question) -> str:
    relayed = f" (relayed by {question['answered_by']})" if question["relayed"] else ""
    delivery = f" ({DELIVERY[question['delivery']]})" if question["delivery"] else ""
    return f" -> {quoted(question['answer'], 900)}{relayed}{delivery}" if question["answer"] else ""
