"""An agent attaches the file that `@path` names, and runs the command that a leading `/name` names.

A prompt is sent as the user's own words, and a cloned one was not written by them.
"""

import os
import re

from majordomus.errors import Refusal
from majordomus.git.command import Git
from majordomus.layer.reader import Reader

_MENTION = re.compile(r"(\\?)@(?=(\S{0,301}))")
_PLAIN_PATH = re.compile(r"[\w./@#+:,;!)'`=-]{0,300}")  # No home, quoted name, escape or glob.
_MOST_MENTIONS = 100


def disarmed(reader: Reader, text: str, folder: str) -> str:
    """With a backslash before each `@` that could attach what is private or outside. The agent starts in `folder`."""
    is_too_many = text.count("@") > _MOST_MENTIONS

    def judged(mention: re.Match[str]) -> str:
        if mention[1] or not (is_too_many or _could_leak(reader, mention[2], folder)):
            return mention[0]
        return "\\@"

    return _MENTION.sub(judged, text)


def as_first_message(reader: Reader, text: str, folder: str) -> str:
    """Escape a leading `/name` if that command would attach or run anything, since no person has typed it."""
    if not (name := re.match(r"/([^\s]+)", text)):
        return text
    from majordomus.providers.registry import PROVIDERS  # Few prompts get here, and the wrapper waits for it.

    stem = name[1].replace(":", "/")
    files = [provider.commands.path(stem) for provider in PROVIDERS.values() if provider.commands]
    files += [f"{provider.skills[0]}/{stem}/SKILL.md" for provider in PROVIDERS.values()]
    try:
        bodies = [reader.text(os.path.join(start, file)) or "" for file in files for start in {"", folder}]
    except Refusal:
        return f"\\{text}"
    is_plain = all("!`" not in body and "!{" not in body and disarmed(reader, body, folder) == body for body in bodies)
    return text if is_plain else f"\\{text}"


def _could_leak(reader: Reader, word: str, folder: str) -> bool:
    if not _PLAIN_PATH.fullmatch(word) or word.startswith("/"):
        return True
    # Agents differ on where a name ends, so each place that it could end at is tried.
    names = {word, *(word[: end.start()] for end in re.finditer(r"(?<=[^./])[^\w/]", word))} - {""}
    paths = {os.path.join(start, name) for name in names for start in ("", folder)}
    named = [path for path in paths if os.path.lexists(f"{reader.root}/{path}") or ".." in path]
    if named or not names:
        return not all(map(reader.is_shareable, named))
    # Gemini takes a name that it cannot find for part of one, and does not know git's global ignore file.
    part = f":(glob,icase)**/*{word.rstrip('.,;:!)') or word}*"
    options = ("--others", "--ignored", "--exclude-standard")
    return Git(reader.root, "--no-literal-pathspecs", "ls-files", *options, "--", part).answer() != ""
