"""Path patterns: whether one covers a path, and whether two can cover the same path.

`*`, `?` and `[a-z]` stay within a name, `**` spans folders and `{a,b}` gives alternatives. A pattern
covers what it matches and everything below that, except that `*.ext` names files only.
"""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from majordomus.errors import Refusal

MOST_ALTERNATIVES = 64
LONGEST_PATTERN = 4096

Item = TypeVar("Item")


def is_literal(pattern: str) -> bool:
    return not ("*" in pattern or "?" in pattern or "[" in pattern or "{" in pattern)


def covers(pattern: str, path: str) -> bool:
    # Taken literally first, since names such as `app/[id]` are common.
    if pattern in (".", path) or ("*" not in pattern and path.startswith(pattern + "/")):
        return True
    if is_literal(pattern) or needle(pattern) not in path:
        return False
    names = [tuple(name) for name in path.split("/")]
    return any(_meet(form, names, _ANY_DEPTH, _names_meet) for form in _forms(pattern))


def overlap(one: str, other: str) -> bool:
    """True if some path is covered by both. Two character classes are taken to share a character."""
    if is_literal(one) and is_literal(other):
        return covers(one, other) or covers(other, one)
    # Most pairs already differ in the literal start of some name, which is far cheaper to check.
    for a, b in zip(_name_starts(one), _name_starts(other), strict=False):
        if not (a.startswith(b) or b.startswith(a)):
            return False
    return any(_meet(a, b, _ANY_DEPTH, _names_meet) for a in _forms(one) for b in _forms(other))


def covers_anywhere(patterns: Iterable[str], path: str) -> bool:
    return any(covers(anywhere(pattern), path) for pattern in patterns)


def anywhere(pattern: str) -> str:
    """A pattern as .gitignore reads it: with no folder in it, it applies at any depth."""
    trimmed = pattern.rstrip("/")
    if "/" in trimmed or trimmed == "**":
        return trimmed.removeprefix("./").lstrip("/") or "."
    return f"**/{trimmed}"


def needle(pattern: str) -> str:
    """Text that every covered path contains: a cheap first test, which SQL can make too."""
    if pattern == ".":
        return ""
    before_groups = pattern.partition("[")[0].partition("{")[0]
    return max((run.strip("/") for run in before_groups.replace("?", "*").split("*")), key=len)


def anchor(pattern: str) -> str:
    """The deepest folder or file that holds everything the pattern covers; '' for the root."""
    names = [] if pattern == "." else pattern.split("/")
    return "/".join(names[: next((i for i, name in enumerate(names) if not is_literal(name)), None)])


def expand_braces(pattern: str) -> list[str]:
    if len(pattern) > LONGEST_PATTERN:
        raise Refusal(f"a pattern is longer than the limit of {LONGEST_PATTERN:,} characters; split it into several")
    if "{" not in pattern:
        return [pattern]
    done: list[str] = []
    pending = [pattern]
    while pending:
        head, close, tail = (current := pending.pop(0)).partition("}")
        start, opening, choices = head.rpartition("{")
        if close and opening:
            pending += [start + choice + tail for choice in choices.split(",")]
        else:
            done.append(current)
        if len(done) + len(pending) > MOST_ALTERNATIVES:
            raise Refusal(f"a pattern has more than {MOST_ALTERNATIVES} alternatives; name a folder instead")
    return list(dict.fromkeys(done))


def readings(pattern: str) -> list[str]:
    """Braces are read both ways: as alternatives, and as part of a name."""
    return list(dict.fromkeys([*expand_braces(pattern), pattern])) if "{" in pattern else [pattern]


def names_files_only(reading: str) -> bool:
    stem, _, extension = reading.rpartition("/")[2].rpartition(".")
    return "*" in stem and extension.isalnum()


def split_list(patterns: str) -> list[str]:
    """Split `a/*.{x,y}, b` at the commas outside braces."""
    if "{" not in patterns and "}" not in patterns:
        return [stripped for part in patterns.split(",") if (stripped := part.strip())]
    cuts, depth = [-1], 0
    for position, character in enumerate(patterns):
        if character == "{":
            depth += 1
        elif character == "}":
            depth -= 1
        elif character == "," and depth <= 0:
            cuts.append(position)
    parts = [patterns[start + 1 : end] for start, end in zip(cuts, [*cuts[1:], len(patterns)], strict=True)]
    return [part.strip() for part in parts if part.strip()]


# A name is a tuple of tokens. A token of one character is literal; a wildcard or a class is spelt with more.
_ANY_RUN, _ANY_CHARACTER = "[*]*", "[?]?"
_ANY_DEPTH = ("[**]",)


@functools.lru_cache(4096)
def _name_starts(pattern: str) -> list[str]:
    """Each name up to its first wildcard, for as long as the depth is certain."""
    certain = "" if pattern == "." else pattern.partition("{")[0].partition("**")[0]
    return [name.replace("?", "*").replace("[", "*").partition("*")[0] for name in certain.split("/")]


@functools.lru_cache(4096)
def _forms(pattern: str) -> list[list[tuple[str, ...]]]:
    if pattern == ".":
        return [[_ANY_DEPTH]]
    forms = []
    # Brackets, like braces, are read both ways.
    for alternative in readings(pattern):
        names = alternative.split("/")
        below = [] if names_files_only(alternative) else [_ANY_DEPTH]
        forms += [[_tokens(name, classes) for name in names] + below for classes in {"[" in alternative, False}]
    return forms


def _tokens(name: str, classes: bool) -> tuple[str, ...]:
    if name == "**":
        return _ANY_DEPTH
    tokens, position = [], 0
    while position < len(name):
        character = name[position]
        end = name.find("]", position + 2) if classes and character == "[" else -1
        if end > 0:
            tokens.append(name[position + 1 : end + 1] + "/")  # No name holds a slash: it marks a class.
            position = end
        else:
            tokens.append({"*": _ANY_RUN, "?": _ANY_CHARACTER}.get(character, character))
        position += 1
    return tuple(tokens)


@functools.lru_cache(4096)
def _names_meet(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if _ANY_RUN in one and _ANY_RUN in other:
        # Each star can match the other name's middle, so only the starts and the ends must agree.
        return _starts_meet(one, other) and _starts_meet(one[::-1], other[::-1])
    return one == other or _meet(one, other, _ANY_RUN, _characters_meet)


def _starts_meet(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    return all(map(_characters_meet, one[: one.index(_ANY_RUN)], other[: other.index(_ANY_RUN)]))


def _characters_meet(one: str, other: str) -> bool:
    literal, token = (one, other) if len(one) <= len(other) else (other, one)
    if len(token) == 1:
        return literal == token
    if len(literal) > 1 or token == _ANY_CHARACTER:
        return True
    members = token[:-2]
    if members[0] in "!^" and len(members) > 1:
        return not _in_class(literal, members[1:])
    return _in_class(literal, members)


def _in_class(character: str, members: str) -> bool:
    while members:
        width = 3 if members[1:2] == "-" and len(members) > 2 else 1
        if members[0] <= character <= members[width - 1]:
            return True
        members = members[width:]
    return False


def _meet(one: Sequence[Item], other: Sequence[Item], star: Item, same: Callable[[Item, Item], bool]) -> bool:
    """Whether two sequences, in which `star` stands for any run, can spell the same thing."""
    seen, pending = set(), [(0, 0)]
    while pending:
        if (state := pending.pop()) in seen:
            continue
        seen.add(state)
        i, j = state
        left, right = i < len(one), j < len(other)
        if not left and not right:
            return True
        if (left and one[i] == star) or (right and other[j] == star):
            if left:
                pending.append((i + 1, j))
            if right:
                pending.append((i, j + 1))
        elif left and right and same(one[i], other[j]):
            pending.append((i + 1, j + 1))
    return False
