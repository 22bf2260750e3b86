"""What a command's text suggests. It only settles cases that the files' own times leave open."""

import re

_MOST_CHARACTERS = 20_000
_GIT = r"\bgit(?:\s+-[cC]\s+\S+|\s+--\S+)*\s+"
_BRINGING = r"stash|merge|pull|rebase|reset|restore|cherry-pick|checkout(?!\s+-b)|switch(?!\s+-c)"


def removes(text: str) -> bool:
    return _has(r"\b(?:rm|mv|unlink|rename|remove|rmtree|delete)\b", text)


def brings_in(text: str) -> bool:
    """Whether git may write files that it has stored."""
    return "git" in text and _has(rf"{_GIT}(?:{_BRINGING})(?![\w-])", text)


def judges_work(text: str) -> bool:
    """Whether one of our commands may ask, before this one ends, what it has changed."""
    return "majordomus" in text and _has(r"\b(?:check|finish|handover)\b", text)


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text[:_MOST_CHARACTERS]) is not None
