"""A message as the model gets it."""

from majordomus.messages.inbox import Message
from majordomus.text import quoted_whole

# Some agents take this for the user's own words. So it holds nobody's text, and asks for nothing.
WAKING_SENTENCE = "majordomus: a message has come for you. A hook gives its text and its author."
_LEAST_PART = 500


def message_part(message: Message, room: int) -> tuple[str, int]:
    """The line for the message's untold part, within `room`, and the offset that it reaches. Only a long one splits."""
    start, end = message.characters_told, len(message.text)
    while (excess := size_of(line := _line(message, start, end)) - room) > 0:
        end -= (excess + 1) // 2  # An escape, or a character outside the basic plane, counts twice.
        if end - start < _LEAST_PART:
            return "", start
    return line, end


def _line(message: Message, start: int, end: int) -> str:
    if message.kind == "news":
        return message.text[start:end]
    if message.kind == "answer":
        what = f"{message.author} answered question {message.question_id}"
    else:
        what = f"message from {message.author}" + (f" about task {message.task_id}" if message.task_id else "")
        what += "" if message.wakes else " (an agent, not your user)"
    continued, more = ", continued" if start else "", " (the rest follows)" if end < len(message.text) else ""
    return f"majordomus: {what}{continued}: {quoted_whole(message.text[start:end])}{more}"


def size_of(line: str) -> int:
    """The length in UTF-16 units, which is how the agents measure their limits."""
    return len(line.encode("utf-16-le")) // 2
