"""Giving a new checkout the files that git does not carry: our wiring, and what .worktreeinclude names."""

import os
import shutil
import stat
import tempfile
from contextlib import suppress
from typing import Literal, NamedTuple

from majordomus.errors import Refusal, describe
from majordomus.files import MEGABYTE, discard, read_text
from majordomus.git.checkout import Checkout
from majordomus.git.command import Git
from majordomus.git.tree import Tree
from majordomus.guard.copied import note_copies
from majordomus.guard.modes import mode_within

INCLUDE = ".worktreeinclude"
Reason = Literal["leads_out", "committable", "repository"]


class Copies(NamedTuple):
    """`made` and `left` are of what .worktreeinclude names."""

    made: list[str]
    left: dict[str, Reason]
    failures: list[str]


def copy_local_files(source_root: str, checkout: Checkout, wiring: list[str]) -> Copies:
    """It never fails: the checkout exists by now, and is of use without them."""
    source, target, copies = Tree(source_root), Tree(checkout.root), Copies([], {}, [])
    try:
        included = _included(source)
    except (Refusal, OSError) as error:
        included = []
        copies.failures.append(describe(error))
    try:
        originals = _wiring(source, target, wiring)
        wanted = _places(source, target, included, copies.left)
        ignored = target.ignored([*originals, *wanted])
        copies.left.update({name: "committable" for place, name in wanted.items() if place not in ignored})
        made = []
        for place, name in (wanted | originals).items():
            try:
                if place in ignored:
                    _copy(source, name, target, place)
                    made.append(place)
            except OSError as error:
                copies.failures.append(f"{name}: {error.strerror}")
        copies.made.extend(place for place in made if place in wanted)
        note_copies(checkout, made)
    except (Refusal, OSError) as error:
        copies.failures.append(describe(error))
    return copies


def _included(source: Tree) -> list[str]:
    """The untracked files that its patterns match, and that git also ignores."""
    if not (patterns := read_text(f"{source.root}/{source.resolve(INCLUDE)}", MEGABYTE, INCLUDE)):
        return []
    with tempfile.NamedTemporaryFile() as file:
        file.write(patterns.encode())
        file.flush()
        matched = Git(source.root, "ls-files", "-z", "--others", "--ignored", f"--exclude-from={file.name}").paths(600)
    return sorted(source.ignored(matched))


def _wiring(source: Tree, target: Tree, names: list[str]) -> dict[str, str]:
    """Each real place in the target, with the real file that belongs there."""
    places = {}
    for name in names:
        if os.path.isfile(f"{source.root}/{name}") and not os.path.lexists(f"{target.root}/{name}"):
            with suppress(Refusal):  # A link that leads out of the repository is not followed.
                places[target.resolve(name)] = source.resolve(name)
    return places


def _places(source: Tree, target: Tree, names: list[str], left: dict[str, Reason]) -> dict[str, str]:
    """Each free place in the target, with the name that belongs there. The others are added to `left`."""
    places = {}
    target.load(names)
    for name in names:
        if name.endswith("/"):  # Git lists a nested repository as one entry.
            left[name] = "repository"
        elif not os.path.lexists(f"{target.root}/{name}"):
            try:
                source.resolve(name)
                places[target.resolve(name)] = name
            except Refusal:
                left[name] = "leads_out"
    return places


def _copy(source: Tree, name: str, target: Tree, place: str) -> None:
    original, copy = f"{source.root}/{name}", f"{target.root}/{place}"
    _make_folder(os.path.dirname(copy), os.path.dirname(original))
    if os.path.islink(original):
        os.symlink(os.path.relpath(f"{target.root}/{source.resolve(name)}", os.path.dirname(copy)), copy)
        return
    with open(original, "rb") as reader, open(copy, "xb", opener=_open_privately) as writer:
        try:
            shutil.copyfileobj(reader, writer, MEGABYTE)
            writer.flush()
            os.fchmod(writer.fileno(), mode_within(source.root, name))
        except BaseException:
            discard(copy)  # Half a file would pass for the whole.
            raise


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _make_folder(folder: str, original: str) -> None:
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), os.path.dirname(original))
        os.mkdir(folder, stat.S_IMODE(os.stat(original).st_mode) | 0o700)
