"""The words of a takeover: its handover, the news for the first agent, and what the person is told."""

import shlex
from typing import TypedDict

from majordomus.providers.outside import Recollection
from majordomus.sessions.own_work import Work
from majordomus.text import count, one_line
from majordomus.views import note_types
from majordomus.views.derived_text import work_sentences
from majordomus.views.excerpts import excerpt, fit_requests, size_of

NEXT_ACTION = (
    "Carry on from where it stopped, keeping to all that was asked. Its uncommitted changes are part of the work."
)
_MOST_BYTES = 5600  # With the lines before it, this fits every agent's briefing.
_TODO_BYTES, _LAST_WORDS_BYTES, _WORK_BYTES = 900, 700, 600
_ASKED = "Asked: "
_FINISHED = ("completed", "cancelled")


class TakenOver(TypedDict):
    """`unread` says why the transcript could not be used. `next` are the commands to type, in `worktree`."""

    peer: str
    task: int | None
    handover: note_types.Handover
    private: bool
    unread: str | None
    is_running: bool
    worktree: str
    next: list[str]


def objective_without_a_task(peer: str) -> str:
    """It becomes a task's intent, which may be published, so it holds nothing from the transcript."""
    return f"Carry on the work of {peer}"


def recalled_state(recalled: Recollection, work: Work) -> str:
    """One line for each thing that is known. The requests get all the room that the rest leaves."""
    rest = _todo_lines(recalled.todos)
    if recalled.last_words:
        rest.append(f"Its last words: {excerpt(recalled.last_words, _LAST_WORDS_BYTES)}")
    rest.append(excerpt(" ".join(work_sentences(work)) or "It changed no file.", _WORK_BYTES))
    asked = fit_requests(recalled.requests, _MOST_BYTES - sum(size_of(line) + 1 for line in rest))
    if len(asked) < len(recalled.requests) or not recalled.is_whole:
        rest.insert(0, "Some requests were left out, for lack of room.")
    return "\n".join([*(_ASKED + line for line in asked), *rest])


def requests_in(state: str) -> list[str]:
    return [line.removeprefix(_ASKED) for line in state.splitlines() if line.startswith(_ASKED)]


def without_repeats(inherited: list[str], requests: list[str]) -> list[str]:
    """Keep only the last of each repeated request. An inherited one may be cut, so its beginning is compared."""
    beginnings = {one_line(text[:1000], 80) for text in requests} if inherited else set()
    earlier = [line for line in inherited if one_line(line, 80) not in beginnings]
    return [*earlier, *reversed(dict.fromkeys(reversed(requests)))]


def news(task: int | None, handover: int) -> str:
    work, option = (f"task {task}", f"--task {task}") if task else ("work", f"--handover {handover} --scope PATH...")
    return (
        f"majordomus: your user has taken over your {work} for another agent; it is no longer yours, so stop "
        f"working on it. Only if they ask you to go on, take it back with `majordomus announce {option}`."
    )


def next_commands(folder: str | None, branch: str | None, program: str) -> list[str]:
    """`folder` and `branch` are given where the person is not there already."""
    moves = [f"cd {shlex.quote(folder)}"] if folder else []
    if branch:
        moves.append(f"git switch {shlex.quote(branch)}")
    return [*moves, program]


def opening_lines(result: TakenOver) -> list[str]:
    paused = f" Task {result['task']} is paused." if result["task"] else ""
    lines = [f"Took over from {result['peer']}.{paused}"]
    if result["unread"]:
        lines.append(f"Its transcript could not be read ({result['unread']}), so this has only what was known before.")
    return lines


def closing_lines(result: TakenOver) -> list[str]:
    lines = []
    if result["private"]:
        lines.append(f"It is never published. `majordomus forget handover {result['handover']['id']}` removes it.")
    if result["is_running"]:
        lines.append(f"{result['peer']} is still running, and is told at its next step.")
    return [*lines, "To carry on, type this, or another agent's name:", f"  {' && '.join(result['next'])}"]


def _todo_lines(todos: list[tuple[str, str]]) -> list[str]:
    """In their order. Where they do not all fit, those that are still open come first."""
    room, kept = _TODO_BYTES, {}
    for number, (state, text) in sorted(enumerate(todos), key=lambda item: item[1][0] in _FINISHED):
        line = excerpt(f"To do ({state}): {text}", 200)
        if (room := room - size_of(line)) < 0:
            break
        kept[number] = line
    more = [f"Its list has {count(len(todos) - len(kept), 'more item')}."] if len(kept) < len(todos) else []
    return [*(kept[number] for number in sorted(kept)), *more]
