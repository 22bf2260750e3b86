"""Telling what was just written in a checkout from what git brought into it."""

import itertools
import os
import re
from typing import NamedTuple

from majordomus.git import reflog
from majordomus.git.changes import differing
from majordomus.git.checkout import UNBORN, Checkout
from majordomus.git.command import Git, git_with_input

_WRITING = r"commit( \((amend|initial)\))?:|revert:"
_AT_ONCE = 200


class Committed(NamedTuple):
    at: float
    head_before: str


def committed_since(checkout: Checkout, since: float) -> dict[str, Committed]:
    """The files of the commits that were written here, each with its latest."""
    moves = list(reflog.of_head(checkout, checkout.git_dir).since())
    files: dict[str, Committed] = {}
    for before, move in zip([UNBORN, *(move.commit for move in moves)], moves, strict=False):
        if move.at >= int(since) and re.match(_WRITING, move.action):
            if before == UNBORN:
                listed = Git(
                    checkout.root, "show", "--no-show-signature", "--format=", "--name-only", "-z", move.commit
                )
            else:
                listed = differing(checkout.root, before, move.commit)
            files |= dict.fromkeys(listed.paths(), Committed(_written_at(checkout, move), before))
    return files


def already_stored(root: str, paths: list[str]) -> set[str]:
    """Those whose content git has. It stores all that a stash or a merge writes, conflict markers included."""
    files = (path for path in paths if os.path.isfile(f"{root}/{path}"))
    stored = set()
    while batch := list(itertools.islice(files, _AT_ONCE)):
        ids = Git(root, "hash-object", "--", *batch).content()
        answers = git_with_input(root, "cat-file", "--batch-check", content=ids).text().split("\n")
        stored |= {path for path, answer in zip(batch, answers, strict=True) if not answer.endswith(" missing")}
    return stored


def _written_at(checkout: Checkout, move: reflog.Move) -> float:
    """When the commit was made. A reflog has whole seconds, so the time of the object's file is preferred."""
    try:
        return os.stat(f"{checkout.common_dir}/objects/{move.commit[:2]}/{move.commit[2:]}").st_mtime
    except OSError:
        return int(move.at) + 1
