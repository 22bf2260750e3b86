"""Whether some work has reached a branch, by a merge, a rebase or a squash.

A merge shows in the graph. The other two make new commits, so the work is recognised by the lines that it changed.
Those are kept as short digests, which outlive the commits and can travel to a clone that never had them.
"""

import os
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from majordomus.git.checkout import UNBORN
from majordomus.git.command import Git, git_with_input
from majordomus.text import legible

MOST_PATHS, MOST_LINES = 100, 200  # Of larger work, a sample stands for the whole.
_PATCH = (
    "--patch",
    "--unified=0",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
)
_MOST_UNTRACKED_BYTES = 1_000_000


class Work(NamedTuple):
    """What `tip`, with the `uncommitted` files, changes in `paths` since it left the trunk at `base`."""

    tip: str
    base: str
    paths: list[str]
    lines: list[int]
    uncommitted: list[str]


def describe_work(
    root: str, trunk_tips: Collection[str], tip: str, own_paths: Collection[str] = (), uncommitted: Collection[str] = ()
) -> Work:
    """Of the files in `own_paths` or, without any, of all that the branch has changed."""
    base = _fork(root, tip, trunk_tips)
    committed = (
        set(Git(root, "diff", "--name-only", "-z", "--no-renames", base, tip, "--").paths()) if tip != UNBORN else set()
    )
    loose = _sample(uncommitted, MOST_PATHS)
    kept = _sample((committed.intersection(own_paths) if own_paths else committed) - set(loose), MOST_PATHS)
    changes: Counter[bytes] = Counter()
    if kept:
        changes.update(_changes(Git(root, "diff", *_PATCH, base, tip, "--", *kept).content()))
    if loose:
        changes.update(_changes(Git(root, "diff", *_PATCH, base, "--", *loose).content()))
        for path in Git(root, "ls-files", "-z", "--others", "--", *loose).paths():
            changes.update(_new_file(f"{root}/{path}"))
    # How a diff aligns its lines depends on its neighbours. What it adds and removes on balance does not.
    net = [line for line, times in changes.items() if times > changes[_opposite(line)]] or list(changes)
    digests = sorted({zlib.crc32(line) for line in net if not line.startswith(b":")})
    return Work(tip, base, sorted([*kept, *loose]), digests[:MOST_LINES], sorted(loose))


def has_arrived(root: str, work: Work, tips: Collection[str]) -> bool:
    """Whether the history of any of these commits has it, whatever came after."""
    if not work.paths or (not work.uncommitted and work.tip in merged(root, [work.tip], tips)):
        return True
    tips = [tip for tip in tips if tip != UNBORN]
    kind = Git(root, "cat-file", "-t", work.base).answer()
    if not tips or not kind:
        return False
    span = [*tips, f"^{work.base}"] if kind == "commit" else tips
    log = Git(
        root, "log", *_PATCH, "--root", "--full-history", "--no-show-signature", "--format=", *span, "--", *work.paths
    )
    found = set(_changes(log.content()))
    touched = sum(line.startswith(b":") for line in found)
    return touched >= len(work.paths) and set(work.lines) <= set(map(zlib.crc32, found))


def merged(root: str, commits: Collection[str], tips: Collection[str]) -> set[str]:
    """Those of `commits` that are here, and are ancestors of any of `tips`."""
    if not commits:
        return set()
    known = git_with_input(root, "cat-file", "--batch-check", content=_lines(commits)).text()
    present = {line.partition(" ")[0] for line in known.split("\n") if " commit " in line}
    limits = [*present, *(f"^{tip}" for tip in tips if tip != UNBORN)]
    return present and present - set(git_with_input(root, "rev-list", "--stdin", content=_lines(limits)).text().split())


def is_ancestor(root: str, commit: str, tips: Collection[str]) -> bool:
    return commit in tips or commit in merged(root, [commit], tips)


def _fork(root: str, tip: str, trunk_tips: Collection[str]) -> str:
    """The commit that it shares with the trunk or, with none, the empty tree."""
    if tip != UNBORN and trunk_tips and (base := Git(root, "merge-base", tip, *trunk_tips)).says_yes():
        return base.text()
    return Git(root, "hash-object", "-t", "tree", os.devnull).text()


def _changes(patch: bytes) -> Iterator[bytes]:
    """`:path` for each file, `+line` and `-line` for its text, and `=blob` for a change that has no lines."""
    blobs, is_in_hunk, file = [], False, None
    for line in patch.split(b"\n"):
        if line.startswith(b":"):
            blobs.append(line.split(b" ")[3])
            yield b":" + line.partition(b"\t")[2]
        elif line.startswith(b"diff --git "):
            is_in_hunk, file = False, blobs.pop(0) if blobs else None
        elif line.startswith(b"@@"):
            is_in_hunk = True
        elif is_in_hunk and line.startswith((b"+", b"-")):
            yield line.rstrip()
        elif line.startswith(b"Binary files ") and file and file.strip(b"0"):
            yield b"=" + file


def _new_file(path: str) -> list[bytes]:
    if os.path.islink(path) or not os.path.isfile(path) or os.path.getsize(path) > _MOST_UNTRACKED_BYTES:
        return []
    with open(path, "rb") as file:
        content = file.read()
    return (
        []
        if b"\0" in content or not content
        else [b"+" + line.rstrip() for line in content.removesuffix(b"\n").split(b"\n")]
    )


def _opposite(line: bytes) -> bytes:
    return {b"+": b"-", b"-": b"+"}.get(line[:1], b"") + line[1:]


def _sample(paths: Iterable[str], most: int) -> list[str]:
    return sorted((path for path in paths if legible(path) == path), key=lambda path: zlib.crc32(path.encode()))[:most]


def _lines(words: Iterable[str]) -> bytes:
    return "".join(f"{word}\n" for word in words).encode()
