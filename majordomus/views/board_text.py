"""The board, in a terminal."""

from majordomus.text import ago, count, listing, quoted, tilde
from majordomus.views import json_types
from majordomus.views.overlap_text import overlap_text
from majordomus.views.terminal import say, table


def print_board(board: json_types.Board) -> None:
    present = [peer for peer in board["peers"] if peer["attached"]]
    for peer in present:
        place = f"{peer['branch']}  {tilde(peer['worktree'])}  seen {ago(peer['last_seen_seconds_ago'])}"
        say(f"{peer['name']}{' (you)' if peer['you'] else ''}  {place}", bold=True)
        facts = {"intent": quoted(peer["intent"]) if peer["intent"] else "silent: nothing announced"}
        facts |= {"scope": listing(peer["scope"], 10), "edited": listing(peer["edited"], 10)}
        table((fact for fact in facts.items() if fact[1]), indent="  ")
    if not present:
        say("No session is attached.")
    for task in board["tasks"][:20]:
        state = "unattended" if task["claims_live"] else "unattended, claims expired"
        state = f"on machine {task['machine']}" if task["machine"] else state
        say(
            f"task {task['id']}  {task['branch']}  {state}  seen {ago(task['last_seen_seconds_ago'])}",
            bold=True,
        )
        table([("intent", quoted(task["intent"])), ("scope", listing(task["scope"], 10))], indent="  ")
    if more := board["tasks"][20:]:
        say(f"{count(len(more), 'more task')}; `--format json` lists them.")
    for one in board["overlaps"]:
        say(f"Overlap: {overlap_text(one)}.", colour="yellow")
    if gone := [f"{peer['name']} ({peer['left']})" for peer in board["peers"] if not peer["attached"]]:
        say(f"Detached in the last hour: {', '.join(gone[:5])}{', ...' if gone[5:] else ''}")
