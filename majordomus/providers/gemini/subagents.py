"""Gemini CLI's hooks do not say whose a tool call is. Its transcripts do: a subagent has one of its own."""

import os

_REPLY = b'"type":"gemini"'
_MOST_BEFORE_A_REPLY = 256 * 1024


def has_the_word(transcript: str, session: str) -> bool:
    """Whether the model last answered a subagent: its transcript is then newer than the session's.

    A subagent with no answer yet has called no tool, so a call at that time is the session's own.
    """
    try:
        rested_since = os.stat(transcript).st_mtime_ns
        with os.scandir(os.path.join(os.path.dirname(transcript), os.path.basename(session))) as files:
            return any(
                one.is_file() and one.stat().st_mtime_ns > rested_since and _has_reply(one.path) for one in files
            )
    except (OSError, ValueError):
        return False


def _has_reply(path: str) -> bool:
    with open(path, "rb") as file:
        return _REPLY in file.read(_MOST_BEFORE_A_REPLY)
