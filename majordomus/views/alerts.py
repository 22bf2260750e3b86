"""Calling a person to a terminal."""

from collections.abc import Mapping

from majordomus.text import one_line
from majordomus.views import json_types
from majordomus.views.board import waits_on_its_question
from majordomus.views.board_text import status_text


def needs(board: json_types.Board) -> dict[str, str]:
    """Each thing that a person is needed for, under a key that lasts as long as it does."""
    found = {}
    asked = [*board["other_questions"]]
    for peer in (peer for peer in board["peers"] if peer["needs_you"]):
        asked += peer["questions"]
        if peer["status"] in ("waiting", "stalled") and not waits_on_its_question(peer):
            found[f"{peer['id']} {peer['status_since']}"] = f"{peer['name']} is {status_text(peer)}"
    return found | {f"question {one['id']}": f"{one['author']} asks: {one['question']}" for one in asked}


def alert(text: str, variables: Mapping[str, str]) -> str:
    """The bell, and the escape that makes this terminal show a notification. Some know both, so only one is sent."""
    words = one_line(text, 150).replace(";", ",")
    if "VTE_VERSION" in variables or variables.get("TERM", "").startswith(("foot", "rxvt")):
        notification = f"\x1b]777;notify;majordomus;{words}\x1b\\"
    else:
        notification = f"\x1b]9;majordomus: {words}\x1b\\"
    if "TMUX" in variables:
        notification = "\x1bPtmux;" + notification.replace("\x1b", "\x1b\x1b") + "\x1b\\"
    return f"\a{notification}"
