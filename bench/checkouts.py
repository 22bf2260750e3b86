"""`worktree` and `worktree prune --dry-run` on full checkouts, beside `git status` in each in turn."""

import json
import time
from collections import Counter

from lab import require, write
from repositories import Size, prepared, worktree_of
from timing import Case

_COUNT, _FILES = 50, 5000
_KINDS = ("new", "merged", "squashed", "unlanded", "dirty")
_EACH = _COUNT // len(_KINDS)
_WHERE = f"{_COUNT} worktrees of {_FILES:,} files"
_LIST, _PRUNE = f"`worktree`, {_WHERE}", f"`worktree prune --dry-run`, {_WHERE}"
_MOVED = f"`worktree`, {_WHERE}, the first after the trunk has moved"
_IN_TURN = 'for folder; do git -C "$folder" status || exit; done'


def run(lab, timer, table):
    if not timer.wants(_LIST, _PRUNE, _MOVED):
        return
    root = prepared(lab, "checkouts", Size(files=_FILES, worktrees=0, sessions=0, rules=10))
    folders = [worktree_of(root, number) for number in range(_COUNT)]

    def ours(name, *arguments, **options):
        return Case(name, lambda gauge: lab.run([*gauge, "majordomus", "worktree", *arguments], root), **options)

    def move_the_trunk():
        _commit(lab, root, "news.txt", str(time.time()))

    try:
        _add_all(lab, root, folders)
        listed = json.loads(lab.run(["majordomus", "worktree", "--format", "json"], root))["worktrees"]
        found = Counter(one["progress"] for one in listed)
        require(found == {"trunk": 1, "new": _EACH, "landed": 2 * _EACH, "unlanded": 2 * _EACH}, f"it found {found}")
        in_turn = ["sh", "-c", _IN_TURN, "sh", root, *folders]
        *results, theirs = timer.measure(
            ours(_LIST, verify=_says(" landed ", 2 * _EACH)),
            ours(_PRUNE, "prune", "--dry-run", verify=_says("Would remove", 2 * _EACH)),
            ours(_MOVED, prepare=move_the_trunk, verify=_says(" landed ", 2 * _EACH)),
            Case(
                f"`git status` in each in turn, {_WHERE}",
                lambda gauge: lab.run([*gauge, *in_turn]),
                verify=_says("On branch", _COUNT + 1),
            ),
            seconds=3,
        )
        for result in results:
            table.add(result, None if theirs.failure else theirs.ratio, "`git status` in each")
        table.add(theirs)
    finally:
        for folder in filter(lambda one: one.exists(), folders):
            lab.run(["git", "worktree", "remove", "--force", folder], root)
            lab.run(["git", "branch", "--delete", "--force", folder.name], root)


def _add_all(lab, root, folders):
    for number, folder in enumerate(folders):
        kind = _KINDS[number % len(_KINDS)]
        lab.run(["git", "worktree", "add", "--quiet", "-b", folder.name, folder], root)
        if kind != "new":
            _commit(lab, folder, f"lib/{folder.name}.py", f"NUMBER = {number}\n")
        if kind == "merged":
            lab.run(["git", "merge", "--no-ff", "--no-edit", folder.name], root)
        if kind == "squashed":
            lab.run(["git", "merge", "--squash", folder.name], root)
            lab.run(["git", "commit", "--message", f"Pull request {number}"], root)
        if kind == "dirty":
            write(folder / "draft.py", "DRAFT = True\n")
    time.sleep(1)  # Git reads a file again at every status if it is as new as the index.
    lab.run(["sh", "-c", _IN_TURN, "sh", root, *folders])


def _commit(lab, folder, path, text):
    write(folder / path, text)
    lab.run(["git", "add", path], folder)
    lab.run(["git", "commit", "--quiet", "--message", f"Write {path}"], folder)


def _says(words, times):
    return lambda output: require(output.count(words) == times, f"{words!r} is said {output.count(words)} times")
