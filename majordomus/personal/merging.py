"""Adding our part to one of the person's files, or taking it out."""

import json
import os
import re
from typing import Any

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.files import decode
from majordomus.generate.artifacts import MARKER
from majordomus.generate.digests import exact_digest, value_digest
from majordomus.generate.merge.blocks import with_last, without
from majordomus.generate.merge.json_editor import JsonEditor, open_json
from majordomus.generate.slots import Slot, keys_text, parse_slot
from majordomus.generate.toml import parse_toml, toml_table
from majordomus.layer.markers import Span
from majordomus.personal import writing
from majordomus.personal.record import Trace
from majordomus.providers.parts import OWN_SERVER, USER_SERVER, Setting, shim_name
from majordomus.providers.provider import Provider
from majordomus.text import tilde


class Merge(Struct):
    """`added` and `removed` are our own lines. Nothing else of the file is ever shown: it may hold secrets."""

    path: str
    before: bytes | None
    after: bytes | None
    trace: Trace
    added: list[str] = []
    removed: list[str] = []
    kept: list[str] = []  # The places where the person has something of their own instead of ours.


def begin(path: str, owner: str, trace: Trace | None) -> Merge:
    before = writing.read(path)
    if trace is None or before is None:
        trace = Trace(owner, is_new=before is None)
    return Merge(path, before, before, trace)


def merge_whole(merge: Merge, content: bytes | None, *, removing: bool) -> None:
    found, trace = merge.before, merge.trace
    trace.is_whole = True
    if found is not None and found != content:
        is_ours = exact_digest(found) == trace.digest if trace.digest else MARKER.encode() in found
        if not is_ours:
            merge.kept.append("the whole file")
            return
    merge.after = None if removing else content
    trace.digest = exact_digest(content or b"")


def merge_json(merge: Merge, provider: Provider, settings: list[Setting], *, removing: bool) -> None:
    trace, name = merge.trace, tilde(merge.path)
    wanted = {Slot(setting.keys, setting.item): setting.value for setting in settings}
    if removing and not trace.entries and OWN_SERVER.encode() not in (merge.before or b""):
        return  # Even if it does not parse.
    editor = open_json(
        name, merge.before or b"", provider.json_dialect, trace.was_empty, provider.hooks, writing.MOST_BYTES
    )
    if not trace.entries:
        trace.digest = exact_digest(merge.before or b"")
    known = dict.fromkeys([*wanted, *map(parse_slot, trace.entries)])
    leaving = [slot for slot in known if removing or slot not in wanted]
    # Entries without our name, such as a file's `version`. The person's own hooks may need them too.
    shared = [slot for slot in leaving if OWN_SERVER not in str(slot)]
    for slot in leaving:
        if slot not in shared:
            _take_out(merge, editor, slot, wanted.get(slot))
    if not removing:
        for slot, value in wanted.items():
            _put(merge, editor, slot, value)
    merge.after, count = editor.content(), len(merge.removed)
    trace.was_empty = dict(editor.was_empty)
    for slot in shared:
        _take_out(merge, editor, slot, None)
    if exact_digest(editor.content() or b"") == trace.digest:
        merge.after = editor.content()
    else:
        del merge.removed[count:]
    _settle_empty(merge, b"{}\n")


def merge_toml(merge: Merge, provider: Provider, *, removing: bool) -> None:
    """Our table has no markers around it: the agent would put its own tables between them, or drop one."""
    trace, name, key = merge.trace, tilde(merge.path), provider.servers.key
    if removing and OWN_SERVER.encode() not in (merge.before or b""):
        return
    text = decode(merge.before or b"", name)
    slot, value = Slot((key, OWN_SERVER)), {**provider.servers.write(USER_SERVER), **provider.servers.own_extras}
    found, others = _split_toml(name, text, key, "mend the file")
    if found is not None:
        if not (_is_ours(trace, slot, found, value) if removing else _is_outdated(merge, slot, found, value)):
            return
        while span := _table_span(text, key):
            text = without(text, span, ".toml", trace.lacked_newline)
        remedy = f"delete the server `{OWN_SERVER}` from it yourself"
        if _split_toml(name, text, key, remedy) != (None, others):
            raise Refusal(f"{name}: our server is no longer a table of its own; {remedy}")
        merge.removed.append(str(slot))
    if not removing:
        table, newline = toml_table(key, OWN_SERVER, value), "\r\n" if "\r\n" in text else "\n"
        trace.lacked_newline = bool(text) and not text.endswith("\n")
        text = with_last(text, table.replace("\n", newline), ".toml", newline)
        _split_toml(name, text, key, f"write each server as a [{key}.NAME] table")
        trace.entries[str(slot)] = value_digest(value)
        merge.added += table.split("\n")
    merge.after = text.encode()
    _settle_empty(merge, b"")


def _put(merge: Merge, editor: JsonEditor, slot: Slot, value: object) -> None:
    if (found := editor.find(slot)) is None:
        editor.add(slot, value)
    elif _is_outdated(merge, slot, found, value):
        editor.replace(slot, value)
    else:
        return
    merge.trace.entries[str(slot)] = value_digest(value)
    merge.added.append(f"{keys_text(slot.keys)}: {json.dumps(value, ensure_ascii=False)}")


def _take_out(merge: Merge, editor: JsonEditor, slot: Slot, value: object) -> None:
    if (found := editor.find(slot)) is not None and _is_ours(merge.trace, slot, found, value):
        editor.remove(slot)
        merge.removed.append(str(slot))
    merge.trace.entries.pop(str(slot), None)


def _is_outdated(merge: Merge, slot: Slot, found: object, value: object) -> bool:
    """Whether it is as an earlier run wrote it, and should now be different. One of the person's is noted."""
    if found == value:
        return False
    if merge.trace.entries.get(str(slot)) == value_digest(found):
        return True
    merge.kept.append(str(slot))
    return False


def _is_ours(trace: Trace, slot: Slot, found: object, value: object) -> bool:
    """Whether we wrote the entry. One that calls us as `agents setup` does counts even if edited or from elsewhere."""
    recorded = trace.entries.get(str(slot))
    calls_us = slot.item.startswith(shim_name("")) or USER_SERVER["args"][-1] in str(found)
    return recorded == value_digest(found) or (calls_us and (recorded is not None or found == value))


def _settle_empty(merge: Merge, empty: bytes) -> None:
    """Delete a file that we made once it is empty. If it has become a link, it gets `empty` instead."""
    if merge.after or merge.after == merge.before:
        return
    if merge.trace.is_new and not os.path.islink(merge.path):
        merge.after = None
    elif merge.after is None or merge.trace.is_new:
        merge.after = empty


def _split_toml(name: str, text: str, key: str, remedy: str) -> tuple[Any, str]:
    """Our server, and all the rest in a form that can be compared."""
    values = parse_toml(name, text.removeprefix("\ufeff"), remedy)
    servers = values.pop(key, {})
    ours = servers.pop(OWN_SERVER, None) if isinstance(servers, dict) else None
    return ours, json.dumps([values, servers], sort_keys=True, default=str)


def _table_span(text: str, key: str) -> Span | None:
    """Our table, or one under it, up to its last value. Comments after that belong to what follows."""
    header = rf"""(?m)(?:^|(?<=\A\ufeff))[ \t]*\[ *{key} *\. *["']?{OWN_SERVER}["']? *[.\]][^\r\n]*"""
    value = r"(?:\r?\n[ \t]*(?:#[^\r\n]*)?(?=\r?\n))*\r?\n[ \t]*[^\s#\[][^\r\n]*"
    found = re.search(f"{header}(?:{value})*", text)
    return Span(found.start(), found.end(), "", "") if found else None
