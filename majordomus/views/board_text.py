"""The board, in a terminal."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from majordomus.text import ago, count, duration, listing, quoted, tilde
from majordomus.views import json_types
from majordomus.views.message_lists import message_line
from majordomus.views.note_types import Question
from majordomus.views.overlap_text import overlap_text
from majordomus.views.terminal import say

_MOST_TASKS, _MOST_QUESTIONS, _MOST_GONE = 20, 10, 5


class Line(NamedTuple):
    text: str
    style: str | None = None


def print_board(board: json_types.Board) -> None:
    for line in board_lines(board):
        say(line.text, colour=line.style)


def board_lines(board: json_types.Board) -> Iterator[Line]:
    present = [peer for peer in board["peers"] if peer["attached"]]
    for peer in (peer for peer in present if peer["needs_you"]):
        yield from _peer_lines(peer)
    for question in board["other_questions"][:_MOST_QUESTIONS]:
        yield Line(f"Question {_question_text(question)} ({question['author']}, {ago(question['seconds_ago'])})", "red")
    yield from _rest(board["other_questions"][_MOST_QUESTIONS:], "question")
    for peer in (peer for peer in present if not peer["needs_you"]):
        yield from _peer_lines(peer)
    if not present:
        yield Line("No session is attached.")
    for task in board["tasks"][:_MOST_TASKS]:
        yield from _task_lines(task)
    yield from _rest(board["tasks"][_MOST_TASKS:], "task")
    yield from (Line(f"Overlap: {overlap_text(one)}.", "yellow") for one in board["overlaps"])
    if board["overlaps_are"] == "cut":
        yield Line("There are more overlaps between claims than are listed.", "yellow")
    yield from (Line(message_line(one)) for one in board["messages"])
    if gone := [f"{peer['name']} ({_ending(peer)})" for peer in board["peers"] if not peer["attached"]]:
        yield Line(f"Detached in the last hour: {', '.join(gone[:_MOST_GONE])}{', ...' if gone[_MOST_GONE:] else ''}")


def status_text(peer: json_types.Peer) -> str:
    if peer["waiting_for"]:
        return "waiting for permission" if peer["waiting_for"] == "permission" else "waiting for an answer"
    return f"stalled ({peer['stalled_by']})" if peer["stalled_by"] else peer["status"] or ""


def _peer_lines(peer: json_types.Peer) -> Iterator[Line]:
    if peer["status"] == "unknown":
        doing = f"unknown, seen {ago(peer['last_seen_seconds_ago'])}"
    else:
        doing = f"{status_text(peer)}, {duration(peer['status_seconds'] or 0)}"
    heading = f"{peer['name']}{' (you)' if peer['you'] else ''}  {doing}  {peer['branch']}  {tilde(peer['worktree'])}"
    yield Line(heading, "red" if peer["needs_you"] else "bold")
    yield from _facts(*(("question", _question_text(question)) for question in peer["questions"]))
    if last := peer["finished"]:
        yield from _facts(("finished", f"task {last['id']}, {last['outcome']}: {quoted(last['intent'])}"))
    else:
        yield from _facts(("intent", quoted(peer["intent"]) if peer["intent"] else "silent: nothing announced"))
    yield from _facts(
        ("scope", listing(peer["scope"], 10)),
        ("edited", listing(peer["edited"], 10)),
        ("said", quoted(peer["last_words"], 300) if peer["last_words"] else ""),
        ("next", f"majordomus takeover {peer['name']}" if peer["status"] == "stalled" and peer["needs_you"] else ""),
    )


def _task_lines(task: json_types.Task) -> Iterator[Line]:
    state = "unattended" if task["claims_live"] else "unattended, claims expired"
    state = f"on machine {task['machine']}" if task["machine"] else state
    yield Line(f"task {task['id']}  {task['branch']}  {state}  seen {ago(task['last_seen_seconds_ago'])}", "bold")
    yield from _facts(("intent", quoted(task["intent"])), ("scope", listing(task["scope"], 10)))


def _facts(*facts: tuple[str, str]) -> Iterator[Line]:
    return (Line(f"  {name:8}  {value}") for name, value in facts if value)


def _question_text(question: Question) -> str:
    return f"{question['id']}: {quoted(question['question'], 300)}"


def _ending(peer: json_types.Peer) -> str:
    if last := peer["finished"]:
        return f"{peer['left']}; task {last['id']} {last['outcome']}"
    return f"{peer['left']}; task {peer['task']} left open" if peer["task"] else peer["left"] or ""


def _rest(more: Sequence[object], noun: str) -> Iterator[Line]:
    if more:
        yield Line(f"{count(len(more), f'more {noun}')}; `--format json` lists them.")
