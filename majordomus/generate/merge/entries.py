"""Planning our entries in one of the user's JSON files."""

import json
from typing import Any

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, decode
from majordomus.generate.artifacts import Entry
from majordomus.generate.digests import value_digest
from majordomus.generate.merge.change import Change, Conflict
from majordomus.generate.ownership import Ownership
from majordomus.generate.record import Line
from majordomus.jsonc import Document, Node
from majordomus.layer.paths import POLICY

_WHOLE_FILE = "-"


def plan_entries(path: str, before: bytes | None, wanted: list[Entry], ours: Ownership, removing: bool) -> Change:
    change = Change(path, before, before, shared=True, sources=(POLICY,))
    for entry in wanted:
        ours.note_entry(value_digest(entry.value))
    if before is None:
        change.after = new_file(wanted) if wanted else None
        change.lines = [("entry", path, entry.slot, value_digest(entry.value)) for entry in wanted]
        return change
    settings = SettingsFile(path, before, wanted[0].dialect if wanted else "lenient", ours)
    known: dict[str, list[str]] = {}
    for _, _, slot, digest in ours.about(path, "entry"):
        known.setdefault(slot, []).append(digest)
    adopted = {line[2] for line in ours.about(path, "adopted")}

    for entry in wanted:
        found, value = settings.find(entry.slot), entry.value
        if found is None:
            settings.add(entry)
        elif found == value or (entry.is_equivalent and entry.is_equivalent(found)):
            if entry.slot not in known and not (entry.item and isinstance(value, dict)):
                continue  # The user's own entry says the same, and stays theirs.
            ours.note_entry(value_digest(value := found))
        else:
            if entry.slot not in known:
                cause = f"your own entry {entry.slot} differs from the one in {POLICY}"
                change.conflict = Conflict(f"{path}: {cause}; rename or delete one of them")
            elif not ours.owns_entry(path, entry.slot, found):
                change.hand_edit(POLICY, _shown(found), _shown(value))
            settings.replace(entry)
        change.lines.append(("entry", path, entry.slot, value_digest(value)))

    for slot in sorted(known.keys() - {entry.slot for entry in wanted}):
        if (found := settings.find(slot)) is None:
            continue
        if removing and slot in adopted:
            change.lines += [("entry", path, slot, digest) for digest in known[slot]]
            continue
        if not ours.owns_entry(path, slot, found):
            change.hand_edit("an entry of your own", _shown(found), b"")
        settings.remove(slot)

    if change.lines:
        change.lines += [("adopted", path, line[2]) for line in change.lines if line[2] in adopted]
        change.lines += settings.habits()
    change.after = settings.content()
    return change


class SettingsFile:
    """Finds, adds and removes entries by slot, and tidies away the objects and lists made for them."""

    def __init__(self, path: str, content: bytes, dialect: str, ours: Ownership) -> None:
        if len(content) > MEGABYTE:
            raise Refusal(f"{path}: larger than the limit of 1 MB for a settings file; make it smaller")
        self._path, self._original = path, content
        self._was_empty = {line[2]: line[3] for line in ours.about(path, "was-empty")}
        text = decode(content, path)
        self._is_new = not text.strip("\ufeff \t\r\n")
        if self._is_new:
            self._was_empty[_WHOLE_FILE] = text
        self._document = Document("{}\n" if self._is_new else text, path, dialect)
        self._parsed = self._document.text

    def find(self, slot: str) -> Any:
        """Our part of what is there: a hook group may have gained the user's hooks since."""
        chain, item = self._chain(slot)
        if not chain:
            return None
        if item and isinstance(group := chain[-1].value, dict):
            return {**group, "hooks": [hook for hook in group["hooks"] if _runs(hook, item)]}
        return chain[-1].value

    def add(self, entry: Entry) -> None:
        node, keys = self._document.root, list(entry.keys)
        while keys and (child := node.member(keys[0])):
            node, keys = child, keys[1:]
        if not isinstance(node.value, dict if keys else list):
            cause = f"{node.key or 'the file'} should be {'an object' if keys else 'a list'}; mend it"
            raise self._document.refusal(node.start, cause)
        if not node.children and not self._is_new:
            place = "/".join(entry.keys[: len(entry.keys) - len(keys)])
            self._was_empty[place] = self._document.text[self._inner_end(node) : node.end - 1]
        value = [entry.value] if entry.item and keys else entry.value
        for key in reversed(keys[1:]):
            value = {key: value}
        self._document.append(node, keys[0] if keys else None, value)

    def replace(self, entry: Entry) -> None:
        chain, _ = self._chain(entry.slot)
        if self.find(entry.slot) == chain[-1].value:
            self._document.replace(chain[-1], entry.value)
        else:
            self.remove(entry.slot)
            self.add(entry)

    def remove(self, slot: str) -> None:
        chain, item = self._chain(slot)
        hooks = chain[-1].member("hooks") if item else None
        if hooks and self.find(slot) != chain[-1].value:
            self._document.remove(hooks, next(hook for hook in hooks.children if _runs(hook.value, item)))
            return
        self._document.remove(chain[-2], chain[-1])
        keys = [node.key for node in chain[1:-1]]
        while True:
            chain = self._walk(keys)
            node = chain[-1]
            if node.children:
                return
            if (space := self._was_empty.pop("/".join(keys), None)) is not None:
                self._document.splice(self._inner_end(node), node.end - 1, "" if space.strip() else space)
                return
            if not keys or self._inner_end(node) > node.start + 1:
                self._is_new = not keys and "".join(self._document.text.split()) == "{}"
                return
            self._document.remove(chain[-2], node)
            keys.pop()

    def habits(self) -> list[Line]:
        return [("was-empty", self._path, keys, space) for keys, space in self._was_empty.items()]

    def content(self) -> bytes | None:
        if self._document.text == self._parsed:
            return self._original
        if self._is_new and not self._document.root.children:
            blank = self._was_empty.get(_WHOLE_FILE)
            return None if blank is None else "".join(c for c in blank if c in "\ufeff \t\r\n").encode()
        return self._document.text.encode()

    def _inner_end(self, node: Node) -> int:
        return len(self._document.text[: node.end - 1].rstrip())

    def _walk(self, keys: list[str]) -> list[Node]:
        chain = [self._document.root]
        for key in keys:
            if not (child := chain[-1].member(key)):
                return []
            chain.append(child)
        return chain

    def _chain(self, slot: str) -> tuple[list[Node], str]:
        """The nodes from the root to the slot's entry; none if it is absent."""
        keys, _, item = slot.removesuffix("]").partition("[")
        chain = self._walk(keys.split("/"))
        if not item or not chain:
            return chain, item
        for node in chain[-1].children if isinstance(chain[-1].value, list) else ():
            hooks = node.value.get("hooks") if isinstance(node.value, dict) else None
            if node.value == item or (isinstance(hooks, list) and any(_runs(hook, item) for hook in hooks)):
                return [*chain, node], item
        return [], item


def new_file(entries: list[Entry]) -> bytes:
    settings: dict[str, Any] = {}
    for entry in entries:
        parent = settings
        for key in entry.keys[:-1]:
            parent = parent.setdefault(key, {})
        last = entry.keys[-1]
        parent[last] = [*parent.get(last, ()), entry.value] if entry.item else entry.value
    return f"{json.dumps(settings, indent=2, ensure_ascii=False)}\n".encode()


def _runs(hook: object, shim: str) -> bool:
    return isinstance(hook, dict) and shim in str(hook.get("command"))


def _shown(value: object) -> bytes:
    return json.dumps(value, indent=2).encode()
