"""What has become of messages, in a terminal."""

from majordomus.text import quoted
from majordomus.views import json_types
from majordomus.views.terminal import say

DELIVERY = {"waiting": "not delivered yet", "waking": "waking its agent", "delivered": "delivered"}


def print_sent(result: json_types.Messages) -> None:
    for one in result["messages"]:
        if one["state"] == "waiting":
            until = f"the next step of {one['to']}" if one["to"] else f"whoever takes task {one['task']}"
            say(f"Message {one['id']} waits for {until}.")
        else:
            say(f"Message {one['id']} {'is waking' if one['state'] == 'waking' else 'has reached'} {one['to']}.")
    if any(one["state"] != "delivered" for one in result["messages"]):
        say("`majordomus peers` shows when it has arrived.")


def message_line(message: json_types.Message) -> str:
    what = f"Answer to question {message['question']}" if message["question"] else f"Message {message['id']}"
    to = message["to"] or (f"task {message['task']}" if message["task"] else "a session that has gone")
    return f"{what} to {to}, {DELIVERY[message['state']]}: {quoted(message['text'], 60)}"
