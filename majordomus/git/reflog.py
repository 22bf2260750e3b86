"""Reading reflogs, which are git's only record of what a branch used to be called, and where it has been."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from majordomus.git.checkout import Checkout
from majordomus.git.command import Git
from majordomus.text import legible

_END_BYTES = 128 * 1024  # About 800 moves. Of a longer log, only so much is read from each end.


class Move(NamedTuple):
    commit: str
    at: float
    action: str


class Reflog(NamedTuple):
    """Kept as text, oldest first, as most questions need only a search."""

    text: str = ""
    written_at: float = 0

    def moves(self, *actions: str) -> list[Move]:
        """Those whose action starts with one of these."""
        starts = {self.text.rfind("\n", 0, place) + 1 for action in actions for place in self._places(f"\t{action}")}
        return [move for start in sorted(starts) if (move := self._move_at(start))]

    def since(self, commit: str = "") -> Iterator[Move]:
        """From the first line that names this commit or, with none, from the start."""
        found = self.text.find(f"{commit} ")
        start = self.text.rfind("\n", 0, found) + 1
        while found >= 0:
            if move := self._move_at(start):
                yield move
            found = self.text.find("\n", start)
            start = found + 1

    def commits_between(self, old: str, tip: str) -> int | None:
        """If the log ends with nothing but plain commits from `old` to `tip`, their number."""
        for number, line in enumerate(reversed(self.text.splitlines()), 1):
            move = _parse(line)
            if not move or move.commit != tip or not move.action.startswith("commit: "):
                break
            if (tip := line.partition(" ")[0]) == old:
                return number
        return None

    def _places(self, text: str) -> Iterator[int]:
        place = -1
        while (place := self.text.find(text, place + 1)) >= 0:
            yield place

    def _move_at(self, start: int) -> Move | None:
        end = self.text.find("\n", start)
        move = _parse(self.text[start:end] if end >= 0 else self.text[start:])
        # A reflog counts whole seconds, but the file's own time dates its last line exactly.
        if move and end + 1 == len(self.text) and 0 <= self.written_at - move.at < 2:
            # Git may write the line in the second after the one that it names. A birthmark needs the named one.
            return move._replace(at=min(self.written_at, move.at + 0.9999))
        return move


def _parse(line: str) -> Move | None:
    stamp, _, action = line.partition("\t")
    match stamp.split(" "):
        case [_old, new, _who, *_, seconds, _zone] if new.isalnum() and seconds.isdecimal():
            return Move(new, int(seconds), action)
    return None


def of_branch(checkout: Checkout, name: str) -> Reflog:
    ref = f"refs/heads/{name}"
    if "\\" in ref:  # No branch has one, so it stands for a byte that is not UTF-8.
        ref = re.sub(r"\\x([0-9a-f]{2})", lambda escape: os.fsdecode(bytes.fromhex(escape[1])), ref)
    is_safe = ".." not in ref and "\0" not in ref  # A fetched record may name anything.
    return _read(checkout, checkout.common_dir, ref) if is_safe else Reflog()


def of_head(checkout: Checkout, git_dir: str) -> Reflog:
    """Of the worktree whose git folder that is."""
    return _read(checkout, git_dir, "HEAD")


def _read(checkout: Checkout, git_dir: str, ref: str) -> Reflog:
    if os.path.isdir(f"{checkout.common_dir}/reftable"):
        return _ask_git(checkout, git_dir, ref)
    try:
        with open(f"{git_dir}/logs/{ref}", "rb") as file:
            status = os.fstat(file.fileno())
            content = file.read(_END_BYTES) + file.readline()
            if status.st_size - file.tell() > _END_BYTES:
                file.seek(-_END_BYTES, os.SEEK_END)
                file.readline()
            return Reflog(legible(os.fsdecode(content + file.read())), status.st_mtime)
    except OSError:
        return Reflog()


def _ask_git(checkout: Checkout, git_dir: str, ref: str) -> Reflog:
    options = ("--walk-reflogs", "--no-show-signature", "--date=raw", "--format=0 %H %gd\t%gs")
    listed = Git(checkout.root, f"--git-dir={git_dir}", "log", *options, ref, "--").answer() or ""
    return Reflog("\n".join(re.sub(r"@\{(.*?)\}\t", r" \1\t", line, count=1) for line in reversed(listed.split("\n"))))
