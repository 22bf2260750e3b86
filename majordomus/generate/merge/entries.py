"""Planning our entries in one of the user's JSON files."""

import json
from typing import Any

from majordomus.generate.artifacts import Entry
from majordomus.generate.digests import value_digest
from majordomus.generate.merge.change import Change, Conflict, json_for_diff
from majordomus.generate.merge.json_editor import JsonEditor, open_json
from majordomus.generate.ownership import Ownership
from majordomus.generate.record import Line
from majordomus.generate.slots import Slot, parse_slot
from majordomus.layer.paths import POLICY
from majordomus.providers.parts import OWN_SERVER, Hooks


def plan_entries(path: str, before: bytes | None, wanted: list[Entry], ours: Ownership, removing: bool) -> Change:
    change = Change(path, before, before, shared=True, sources=(POLICY,))
    for entry in wanted:
        ours.note_entry(value_digest(entry.value))
    if before is None:
        change.after = new_file(wanted) if wanted else None
        change.lines = [_line(path, entry, entry.value) for entry in wanted]
        return change
    was_empty = {line[2]: line[3] for line in ours.about(path, "was-empty")}
    hooks = ours.places.hooks_in(path)
    editor = open_json(path, before, wanted[0].dialect if wanted else "lenient", was_empty, hooks)
    recorded = ours.about(path, "entry")
    known = {line[2] for line in recorded}
    adopted = {line[2] for line in ours.about(path, "adopted")}

    for entry in wanted:
        _put(change, editor, entry, ours, is_known=str(entry.slot) in known)
    for name in sorted(
        known - {str(entry.slot) for entry in wanted}, key=lambda name: (not parse_slot(name).item, name)
    ):
        slot = parse_slot(name)
        if (found := editor.find(slot)) is None or (hooks and _serves_their_hooks(editor, hooks, slot)):
            continue
        if removing and name in adopted:
            change.lines += [line for line in recorded if line[2] == name]
            continue
        if not ours.owns_entry(path, slot, found):
            change.hand_edit("an entry of your own", json_for_diff(found), b"")
        editor.remove(slot)

    if change.lines:
        change.lines += [("adopted", path, line[2]) for line in change.lines if line[2] in adopted]
        change.lines += [("was-empty", path, keys, space) for keys, space in editor.was_empty.items()]
    change.after = editor.content()
    return change


def new_file(entries: list[Entry]) -> bytes:
    settings: dict[str, Any] = {}
    for entry in entries:
        *parents, last = entry.slot.keys
        parent = settings
        for key in parents:
            parent = parent.setdefault(key, {})
        parent[last] = [*parent.get(last, ()), entry.value] if entry.slot.item else entry.value
    return f"{json.dumps(settings, indent=2, ensure_ascii=False)}\n".encode()


def _serves_their_hooks(editor: JsonEditor, hooks: Hooks, slot: Slot) -> bool:
    """Whether the user's own hooks need this setting, such as `version`. Call it after our hooks are removed."""
    if slot not in [Slot(setting.keys) for setting in hooks.settings if not setting.item]:
        return False
    tables = [editor.find(Slot(setting.keys[:-1])) for setting in hooks.settings if setting.item]
    return any(isinstance(table, dict) and any(table.values()) for table in tables)


def _put(change: Change, editor: JsonEditor, entry: Entry, ours: Ownership, *, is_known: bool) -> None:
    """`is_known` says that the record has this slot as ours."""
    path, value = change.path, entry.value
    if (found := editor.find(entry.slot)) is None:
        editor.add(entry.slot, value)
    elif found == value or (entry.is_equivalent and entry.is_equivalent(found)):
        is_hook = bool(entry.slot.item) and isinstance(value, dict)  # It runs our shim, so it is ours in any case.
        if not is_known and not is_hook:
            return  # The user's own entry says the same, and stays theirs.
        value = found
        ours.note_entry(value_digest(found))
    else:
        if not is_known:
            cause = f"your own entry {entry.slot} differs from the one in {POLICY}"
            change.conflict = Conflict(f"{path}: {cause}; rename or delete one of them")
        elif not ours.owns_entry(path, entry.slot, found):
            change.hand_edit(POLICY, json_for_diff(found), json_for_diff(value))
            is_server = len(entry.slot.keys) == 2 and entry.slot.keys[1] != OWN_SERVER and bool(entry.is_equivalent)
            change.can_go_back = is_server
        editor.replace(entry.slot, value)
    change.lines.append(_line(path, entry, value))


def _line(path: str, entry: Entry, value: object) -> Line:
    return "entry", path, str(entry.slot), value_digest(value)
