"""Whether some work has reached a branch, by a merge, a rebase or a squash.

A merge shows in the graph. The other two make new commits, so the work is recognised by the lines that it changed.
Those are kept as short digests, which outlive the commits and can travel to a clone that never had them.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from majordomus.git.ancestry import fork_point, is_ancestor, merged
from majordomus.git.checkout import UNBORN, is_commit_id
from majordomus.git.command import Git, git_with_input, pathspec
from majordomus.git.patches import PATCH, FilePatch, Hunk, digest, parse
from majordomus.text import legible

__all__ = ["Arrival", "Work", "arrival", "describe_work", "has_arrived", "merged"]

MOST_LINES = 2000  # Past this, the largest files are known only by their whole change.
_WHOLE_FILE = "--unified=100000000"
_LAYOUT = b" \t\r\n\"'(),;\\"  # What formatters add and remove.
_LOG = ("log", *PATCH, "--unified=1", "--root", "--reverse", "--no-follow", "--no-show-signature", "--no-notes")


class Work(NamedTuple):
    """What `tip`, with the `uncommitted` files, changes in `paths` since it left the trunk at `base`.

    All of `lines` must arrive, and none of `withdrawn`, which it added and took out again. `texts` know each file
    apart from its layout, since a formatter may run before uncommitted work is committed.
    """

    tip: str
    base: str
    paths: list[str]
    lines: list[int]
    uncommitted: list[str]
    withdrawn: tuple[int, ...] = ()
    texts: tuple[int, ...] = ()


class Arrival(NamedTuple):
    """The largest share of the work that a history held at one time, and whether it changed all the work's files."""

    share: float = 0
    touches_all: bool = False

    @property
    def is_complete(self) -> bool:
        return self.share == 1


def describe_work(
    root: str, trunk_tips: Collection[str], tip: str, own_paths: Collection[str] = (), uncommitted: Collection[str] = ()
) -> Work:
    """Of the files in `own_paths` or, without any, of all that the branch has changed."""
    base = fork_point(root, tip, trunk_tips) or Git(root, "hash-object", "-t", "tree", os.devnull).text()
    if base == tip and own_paths and not uncommitted:  # On the local trunk, a pull may yet rebase it.
        base = next((fork for one in trunk_tips if (fork := fork_point(root, tip, [one])) and fork != tip), base)
    loose = {legible(path) for path in uncommitted}
    own = {*map(legible, own_paths), *loose} if own_paths else set()
    new = _untracked(root, loose)
    near, whole = (_patches(root, base, tip, own, loose, context) | new for context in ("--unified=1", _WHOLE_FILE))
    signs = {path: _signs(near[path], whole[path]) for path in near.keys() & whole.keys()}
    if tip == base:
        loose &= signs.keys()  # Nothing can arrive of a file that is as it was.
    lines: list[int] = []
    for path in sorted(signs, key=lambda path: (len(signs[path]), path)):
        fits = len(lines) + len(signs[path]) <= MOST_LINES or len(signs[path]) < 4
        lines += signs[path] if fits else [_single_sign(near[path])]
    withdrawn = _withdrawn(root, base, tip, own, whole) if tip not in (base, UNBORN) else ()
    texts = [_text_sign(file) for file in whole.values()] if loose else []
    is_told_by_text = 0 not in texts
    return Work(
        tip, base, sorted(signs), sorted(lines), sorted(loose), withdrawn, tuple(texts) if is_told_by_text else ()
    )


def has_arrived(root: str, work: Work, tips: Collection[str]) -> bool:
    """Whether the history of any of these commits has it, whatever came after."""
    return arrival(root, work, tips).is_complete


def arrival(root: str, work: Work, tips: Collection[str]) -> Arrival:
    if not work.uncommitted and is_ancestor(root, work.tip, tips):
        return Arrival(1, touches_all=True)
    if not work.paths or not work.lines or not is_commit_id(work.base):
        return Arrival()
    best = Arrival()
    for tip in set(tips) - {UNBORN}:
        # Along first parents, each patch starts where the last one ended. Without the base, git lists none.
        log = Git(root, *_LOG, "--first-parent", "-m", "--format=%x00", tip, f"^{work.base}", *_limit(work.paths))
        commits = [parse(entry) for entry in (b"\n" + log.wait().output).split(b"\n\0\n")]
        touches_all = {_name(file) for files in commits for file in files}.issuperset(work.paths)
        best = Arrival(max(best.share, _share(work, commits)), best.touches_all or touches_all)
        if best.is_complete or (touches_all and _is_reformatted(root, work, commits)):
            return Arrival(1, touches_all=True)
    return best


def _share(work: Work, commits: list[list[FilePatch]]) -> float:
    wanted, best = Counter(work.lines), 0
    gained: Counter[int] = Counter()
    totals: dict[bytes, Counter[bytes]] = {}
    for files in commits:
        for file in files:
            lines = file.lines()
            totals.setdefault(file.path, Counter()).update(lines)
            for balance in (lines, file.neighbours(), file.existence()):
                for line, times in balance.items():
                    # Never below zero: what the trunk did before the work came must not cancel it.
                    for sign, step in ((digest(file.path, b"+", line), times), (digest(file.path, b"-", line), -times)):
                        gained[sign] = max(0, gained[sign] + step)
            gained.update([digest(file.path, b"=", file.blob), _whole_change(file.path, lines)])
            gained[_whole_change(file.path, totals[file.path])] += 1
        is_draft = any(gained[sign] for sign in work.withdrawn)
        best = max(best, (wanted & gained).total() - (1 if is_draft else 0))
    return best / len(work.lines)


def _is_reformatted(root: str, work: Work, commits: list[list[FilePatch]]) -> bool:
    if not work.texts:
        return False
    files = [file for files in commits for file in files if _name(file) in work.paths]
    found = {digest(file.path, b"deleted" if file.is_deletion else file.blob) for file in files}
    readable = [file for file in files if file.hunks and file.blob and not file.is_deletion]
    batch = git_with_input(root, "cat-file", "--batch", content=b"".join(file.blob + b"\n" for file in readable))
    output, start = batch.content(), 0
    for file in readable:
        end = output.index(b"\n", start)
        size = output[start:end].rpartition(b" ")[2]
        start = end + 1
        if size.isdigit():  # A submodule's commit is "missing".
            found.add(digest(file.path, output[start : start + int(size)].translate(None, _LAYOUT)))
            start += int(size) + 1
    return found.issuperset(work.texts)


def _signs(near: FilePatch, whole: FilePatch) -> list[int]:
    """Digests of what any copy of this change must also do."""
    balance = near.existence()
    if near.is_deletion:
        return [digest(near.path, b"-", b"\nfile\n")]
    old, new = (set(side) for side in (whole.hunks or [Hunk([], [])])[0])
    balance.update(near.lines())
    neighbours = near.neighbours()
    for hunk in near.hunks:
        # A moved line, or one more `return None`, is only told from another by its place.
        if not any(line.strip() and (line in old) != (line in new) for line in hunk.lines()):
            balance.update({pair: neighbours.pop(pair, 0) for pair in hunk.neighbours()})
    signs = [digest(near.path, b"+" if n > 0 else b"-", line) for line, n in balance.items() for _ in range(abs(n))]
    has_no_lines = not near.lines() and not any(near.neighbours().values())
    return [*signs, digest(near.path, b"=", near.blob)] if near.blob and has_no_lines else signs


def _single_sign(file: FilePatch) -> int:
    return _whole_change(file.path, lines) if (lines := file.lines()) else digest(file.path, b"=", file.blob)


def _whole_change(path: bytes, lines: Counter[bytes]) -> int:
    return digest(path, b"*", *sorted(b"%d %s" % (times, line) for line, times in lines.items() if times))


def _text_sign(whole: FilePatch) -> int:
    """A digest of the file's new text without its layout. It is 0 if only the layout or the mode changed."""
    if b"\nold mode " in whole.header:
        return 0
    if whole.is_deletion or not whole.hunks:
        return digest(whole.path, b"deleted" if whole.is_deletion else whole.blob)
    old, new = (b"".join(side).translate(None, _LAYOUT) for side in whole.hunks[0])
    return digest(whole.path, new) if new != old else 0


def _withdrawn(root: str, base: str, tip: str, own: set[str], whole: dict[str, FilePatch]) -> tuple[int, ...]:
    kept = {name: {line for hunk in file.hunks for side in hunk for line in side} for name, file in whole.items()}
    drafts = parse(Git(root, *_LOG, "--no-merges", "--format=", tip, f"^{base}", *_limit(own)).content())
    signs = {
        digest(file.path, b"+", line)
        for file in drafts
        if (name := _name(file)) in kept
        for line in +file.lines()
        if line not in kept[name] and line.translate(None, _LAYOUT + b"{}[]")
    }
    return tuple(sorted(signs)[:MOST_LINES])


def _patches(root: str, base: str, tip: str, own: set[str], loose: set[str], context: str) -> dict[str, FilePatch]:
    """By name. A file that became a link has two patches, of which the second is kept."""
    found = {}
    if tip not in (base, UNBORN):
        files = parse(Git(root, "diff-tree", "-r", *PATCH, context, base, tip, *_limit(own)).content())
        found = {name: file for file in files if (name := _name(file)) not in loose and (name in own or not own)}
    if loose:
        files = parse(Git(root, "diff-index", *PATCH, context, base, *_limit(loose)).content())
        found |= {name: file for file in files if (name := _name(file)) in loose}
    return found


def _untracked(root: str, loose: set[str]) -> dict[str, FilePatch]:
    """Patches for the untracked files. Git makes them, so line ends and filters apply as they will in a commit."""
    listed = Git(root, "ls-files", "-z", "--others", "--exclude-standard", *_limit(loose)).paths() if loose else []
    return {legible(path): file for path in listed if legible(path) in loose for file in _new_file(root, path)}


def _new_file(root: str, path: str) -> Iterator[FilePatch]:
    for file in parse(Git(root, "diff", "--no-index", *PATCH, "--", os.devnull, f"./{path}").wait().output):
        yield file._replace(path=os.fsencode(path))


def _limit(paths: Collection[str]) -> tuple[str, ...]:
    """A pathspec, or none if git might not take one of these names as it is stored."""
    is_plain = all(path.isprintable() and "\\" not in path and not {"", ".."} & {*path.split("/")} for path in paths)
    return pathspec(paths if is_plain else ())


def _name(file: FilePatch) -> str:
    return legible(os.fsdecode(file.path))
