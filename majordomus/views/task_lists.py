"""Tasks, in a terminal."""

import textwrap

from majordomus.text import listing, one_line, path_text, quoted
from majordomus.views import json_types
from majordomus.views.layer_text import way_to_read_rule
from majordomus.views.note_lists import print_handovers, print_questions
from majordomus.views.overlap_text import side_text
from majordomus.views.terminal import say, table


def print_tasks(result: json_types.Tasks) -> None:
    table((one["state"], one["id"], one_line(one["intent"], 60), _glance(one)) for one in result["tasks"])
    if not result["tasks"]:
        say("No tasks to show. `majordomus task add` writes one down, and `--all` lists every one.")
    _print_warnings(result["warnings"])


def print_task_line(result: json_types.OneTask) -> None:
    task = result["task"]
    say(f"Task {task['id']} is {task['state']}: {'; '.join([quoted(task['intent']), *task['remarks']])}.")
    _print_warnings(result["warnings"])


def print_brief(brief: json_types.TaskBrief) -> None:
    task = brief["task"]
    say(f"Task {task['id']} ({task['state']}): {quoted(task['intent'], 2000)}", bold=True)
    facts = {
        "scope": listing(task["scope"], 50),
        "after": ", ".join(map(str, task["after"])),
        "goal": str(task["parent"] or ""),
        "proves": listing(task["proves"], 50),
        "status": "; ".join(task["remarks"]),
    }
    table((fact for fact in facts.items() if fact[1]), indent="  ")
    _print_warnings(brief["warnings"])
    _print_context(brief["task"], brief)


def print_announcement(result: json_types.Announcement) -> None:
    if task := result["task"]:
        say(f"Task {task['id']}: {quoted(task['intent'])}; scope {listing(task['scope'], 20) or 'not set'}.")
    _print_warnings(result["warnings"])
    for one in result["overlaps"]:
        say(f"Overlap on {path_text(one['one']['path'])}: {side_text(one['other'])}.", colour="yellow")
    if not result["overlaps"]:
        say("Nobody else holds these paths.")
    if task:
        _print_context(task, result)


def _print_context(task: json_types.Task, brief: json_types.TaskContext) -> None:
    if details := task["details"]:
        say(f"Details:\n{textwrap.indent(details, '> ', lambda _: True)}")
    if brief["handovers"]:
        print_handovers(brief)
    if brief["questions"]:
        say("Questions:", bold=True)
        print_questions(brief)
    if brief["rules"]:
        say("Rules for its scope:", bold=True)
        table(((way_to_read_rule(one["id"], one["file"]), one["summary"]) for one in brief["rules"]), indent="  ")


def _glance(task: json_types.Task) -> str:
    goal = [f"part of {task['parent']}"] if task["parent"] else []
    return "; ".join([*(task["remarks"] or filter(None, [listing(task["scope"], 3)])), *goal])


def _print_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        say(warning, colour="yellow")
