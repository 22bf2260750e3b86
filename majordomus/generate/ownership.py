"""What is ours to change.

Whoever wrote the repository also wrote its record, so it may be forged. A line of it is believed only for a place
that we write to, and lets us delete a file only if git or this clone's history knows that content too.
"""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_bytes
from majordomus.generate.artifacts import MARKER_LINE
from majordomus.generate.clone_history import History, load_history
from majordomus.generate.digests import (
    fingerprint,
    is_made_from,
    layout_digest,
    may_be_formatted,
    meaning_digest,
    recognises,
    value_digest,
)
from majordomus.generate.own_entries import is_wiring, own_entries, server_switches
from majordomus.generate.places import BLOCK_FILES, CONTENT_FOLDERS, EVERY_PLACE, HOOK_FILES, Places
from majordomus.generate.record import Line, load_record
from majordomus.generate.slots import Slot, parse_slot
from majordomus.git.checkout import find_checkout
from majordomus.git.tree import Tree
from majordomus.layer.markers import BEGIN
from majordomus.layer.paths import LAYER
from majordomus.layer.reader import Reader
from majordomus.providers.parts import OWN_SERVER
from majordomus.providers.registry import PROVIDERS

_SERVER_KEYS = {provider.servers.key for provider in PROVIDERS.values()}


class Ownership:
    """`recorded` is the tracked record as it stands; `about` and `of_kind` give the lines that are believed."""

    def __init__(self, tree: Tree, history: History, recorded: set[Line], earlier: set[Line]) -> None:
        self.places, self.recorded = Places(tree), recorded
        self._tree, self._history, self._earlier = tree, history, earlier
        self._imported: set[Line] = set()
        self._by_path: dict[str, list[Line]] = defaultdict(list)

    def believe_record(self, *, is_missing: bool) -> None:
        claimed = self._recovered() if is_missing else filter(self._is_plausible, self.recorded)
        self._believe({*claimed, *self._earlier})

    def about(self, path: str, *kinds: str) -> list[Line]:
        return [line for line in self._by_path.get(path, ()) if line[0] in kinds]

    def of_kind(self, *kinds: str) -> list[Line]:
        return sorted(line for lines in self._by_path.values() for line in lines if line[0] in kinds)

    def take_over(self, lines: set[Line]) -> None:
        """Treat as ours the files and entries that `import` has just read into the layer."""
        self._imported |= lines
        for path in {line[1] for line in lines if line[0] == "file"}:
            self._by_path[path] = [line for line in self._by_path[path] if line[0] != "file"]
        self._believe(lines)

    def is_untouched(self, path: str, content: bytes, fingerprints: Iterable[str], *, is_marked: bool) -> bool:
        """Whether it is still what we wrote or took over, but for what a formatter does."""
        return any(
            self._means_as_written(path, content, one) and (is_marked or self._has_witness(("file", path, one)))
            for one in fingerprints
            if recognises(one, path, content) or is_made_from(one, content)
        )

    def owns_entry(self, path: str, slot: Slot, value: object) -> bool:
        line = ("entry", path, str(slot), value_digest(value))
        if line not in self.about(path, "entry"):
            return False
        carries_our_name = is_wiring(slot) and OWN_SERVER in str(slot)
        return carries_our_name or bool(self._tree.tracked(path)) or self._has_witness(line)

    def note_content(self, path: str, content: bytes, digest: str) -> None:
        self._history.note(digest, self._history.meanings.get(digest) or meaning_digest(path, content))

    def note_entry(self, digest: str) -> None:
        self._history.note(digest, "")

    def save(self, lines: set[Line]) -> None:
        """Save this clone's history. A wanted file's earlier content stays in it, as another worktree may have that."""
        wanted = {line[:-1] for line in lines}
        self._history.save({one for one in lines | self._earlier if one[0] in ("file", "entry") and one[:-1] in wanted})

    def _believe(self, lines: set[Line]) -> None:
        for line in sorted(lines):
            if line not in self._by_path[line[1]]:
                self._by_path[line[1]].append(line)

    def _means_as_written(self, path: str, content: bytes, digest: str) -> bool:
        if ("file", path, digest) in self._imported or is_made_from(digest, content):
            return True
        if meaning := self._history.meanings.get(digest):
            return meaning in (meaning_digest(path, content), layout_digest(path, content))  # 0.1.0 stored the layout.
        # Written in another clone or by an earlier release. An edit made here since then shows in git.
        may_differ = may_be_formatted(path) or bool(self.about(path, "adopted"))
        return may_differ and (not self._tree.tracked(path) or self._means_as_committed(path))

    def _means_as_committed(self, path: str) -> bool:
        """Whether git could give the file back, but for its formatting."""
        if self._tree.is_committed(path):
            return True
        committed, present = self._tree.committed_content(path), read_bytes(f"{self._tree.root}/{path}", name=path)
        return committed is not None and meaning_digest(path, committed) == meaning_digest(path, present or b"")

    def _has_witness(self, line: Line) -> bool:
        """Whether something besides the record says that we wrote it, or git could give it back."""
        is_known_here = line[-1] in self._history.meanings or line in self._history.lines or line in self._imported
        return is_known_here or self._means_as_committed(line[1])

    def _is_plausible(self, line: Line) -> bool:
        kind, path, places = line[0], line[1], self.places
        if kind in ("file", "block", "entry") and self._tree.resolve(path) != path:
            return False  # We record real places, so a link has been put there since.
        if kind == "entry":
            slot = parse_slot(line[2])
            is_server = len(slot.keys) > 1 and slot.keys[0] in _SERVER_KEYS
            is_switch = bool(slot.item) and any(slot.keys == one.keys for one in server_switches())
            return places.is_settings_file(path) and (is_server or is_switch or is_wiring(slot))
        if kind in ("adopted", "kept") and not places.is_settings_file(path):
            return all(places.holds_content(one) and not places.is_hook_file(one) for one in line[1:])
        if kind == "file" and not (places.holds_content(path) or places.holds_wiring(path)):
            return line in self._history.lines or bool(MARKER_LINE.search(self._start_of(path)))
        return kind != "kept"

    def _recovered(self) -> Iterator[Line]:
        """Record lines for what carries our marker or name, where the wiring was committed without its record."""
        if not any(BEGIN.encode() in self._start_of(path, MEGABYTE) for path in self.places.real(*BLOCK_FILES)):
            return
        files = list(self.places.real(*HOOK_FILES))
        for folder in self.places.real(*CONTENT_FOLDERS):
            files += [path for path in self._tree.tracked_under(folder) if not path.startswith(f"{LAYER}/")]
        for path in files:
            if MARKER_LINE.search(self._start_of(path)):
                content = read_bytes(f"{self._tree.root}/{path}", name=path) or b""
                yield "file", path, fingerprint(content, content, path) if self._tree.is_committed(path) else "unknown"
        for entry in own_entries():
            for path in self.places.real(entry.path):
                yield "entry", path, str(entry.slot), value_digest(entry.value)

    def _start_of(self, path: str, size: int = 8192) -> bytes:
        try:
            place = f"{self._tree.root}/{self._tree.resolve(path)}"
        except Refusal:
            return b""
        if not os.path.isfile(place):
            return b""
        with open(place, "rb") as file:
            return file.read(size)


def load_ownership(reader: Reader) -> Ownership:
    tree = reader.tree
    tree.load([LAYER, *EVERY_PLACE])
    history = load_history(find_checkout(reader.root).state_dir)
    record = load_record(tree)
    recorded = record or set()
    # A pull changes the record and leaves ignored files as they were, which would look like a hand edit.
    dropped = history.lines - recorded
    ignored = tree.ignored({line[1] for line in dropped})
    ours = Ownership(tree, history, recorded, earlier={line for line in dropped if line[1] in ignored})
    ours.believe_record(is_missing=record is None)
    return ours
