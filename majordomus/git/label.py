"""How a recorded head relates to the checkout. Every label in the product comes from here."""

import functools
import os
from typing import Literal

from majordomus.git import reflog
from majordomus.git.ancestry import is_copied
from majordomus.git.checkout import DETACHED, UNBORN, Checkout
from majordomus.git.command import Git
from majordomus.text import count, path_text

Label = Literal["exact", "advanced", "diverged", "different_context", "unknown"]


@functools.lru_cache(64)  # A checkout reads its head once, and a briefing asks about one handover twice.
def label(checkout: Checkout, branch: str | None, head: str | None) -> tuple[Label, int | None]:
    """The label and, for `advanced`, the number of commits since."""
    if not branch or not head:
        return "unknown", None
    if branch != checkout.branch:
        return "different_context", None
    if head == checkout.head:
        return "exact", None
    if checkout.head == UNBORN or head.strip("0123456789abcdef"):
        return "diverged", None
    if head == UNBORN:
        return "advanced", _length(checkout)
    if commits := reflog.of_branch(checkout, branch).commits_between(head, checkout.head):
        return "advanced", commits  # The usual case, which a start hook so learns without a process.
    counts = Git(checkout.root, "rev-list", "--left-right", "--count", f"{head}...{checkout.head}", "--").answer()
    # Exit 1 says that the commit is gone. Any other failure says nothing.
    if counts is None and Git(checkout.root, "cat-file", "-e", head).wait().code != 1:
        return "unknown", None
    lost, _, gained = (counts or "").partition("\t")
    if lost != "0":
        return ("advanced", _length(checkout)) if _is_just_past_the_cut(checkout, head) else ("diverged", None)
    return ("advanced", int(gained)) if int(gained) else ("exact", None)


@functools.lru_cache(64)  # Several handovers may have one head.
def is_rebased(checkout: Checkout, head: str) -> bool:
    """For a head that has diverged: whether each of its lost commits has a copy in this history."""
    return is_copied(checkout.root, head, checkout.head)


def _length(checkout: Checkout) -> int:
    return int(Git(checkout.root, "rev-list", "--count", checkout.head, "--").text())


def _is_just_past_the_cut(checkout: Checkout, head: str) -> bool:
    """Whether `head` is the missing parent of one of a shallow clone's oldest commits."""
    if not os.path.exists(f"{checkout.common_dir}/shallow"):
        return False
    oldest = Git(checkout.root, "rev-list", "--max-parents=0", checkout.head, "--").text().split()
    headers = (Git(checkout.root, "cat-file", "commit", commit).text().partition("\n\n")[0] for commit in oldest)
    return any(f"\nparent {head}\n" in header for header in headers)


def label_text(name: str, commits: int | None) -> str:
    return f"{name} by {count(commits, 'commit')}" if commits else name


def short(head: str) -> str:
    return "no commit yet" if head == UNBORN else head[:7]


def position_text(branch: str, head: str) -> str:
    place = "a detached head" if branch == DETACHED else f"branch {path_text(branch)}"
    return f"{place} with {short(head)}" if head == UNBORN else f"{place} at {short(head)}"


def movement_text(checkout: Checkout, branch: str, head: str) -> str:
    """How the checkout has moved from that position."""
    distance = label_text(*label(checkout, branch, head))
    return f"git has moved from {position_text(branch, head)} to {position_text(*checkout.position())} ({distance})"
