"""Planning our block in one of the user's text files.

In an instruction file it goes first, where no provider cuts it. In .envrc it goes last, after whatever puts
majordomus on PATH, and in TOML last too, since a table would capture the keys that follow it.
"""

import re

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.generate.artifacts import Block
from majordomus.generate.digests import fingerprint, is_made_from, meaning_digest
from majordomus.generate.merge.change import Change
from majordomus.generate.merge.git_conflicts import settle_block
from majordomus.generate.ownership import Ownership
from majordomus.generate.places import BLOCK_FILES
from majordomus.layer.markers import BEGIN, END, FORMAT, Span, find_block, marker_in
from majordomus.layer.paths import LAYER, POLICY

_PREAMBLE = re.compile(r"\ufeff?(?:---\r?\n(?=[\w-]+:).*?\n---\r?\n)?", re.DOTALL)


def plan_block(path: str, before: bytes | None, wanted: Block | None, ours: Ownership, role: str) -> Change:
    """`role` is the name that the file is read by, which a symlink makes different from `path`."""
    change = Change(path, before, before, shared=True, sources=wanted.sources if wanted else ())
    if not wanted and BEGIN.encode() not in (before or b""):
        return change
    text = decode(before or b"", path)
    if "\0" in text:
        raise Refusal(f"{path}: not UTF-8 text; save the file as UTF-8")
    if (settled := settle_block(text, path)) != text and not _quotes_a_conflict(text, wanted):
        text, change.keeps_copy = settled, True
    span = find_block(text, path)
    habits = ours.about(path, "was-empty", "no-final-newline")
    body = wanted.body.encode() if wanted else b""
    if span and not change.keeps_copy and _is_edited(path, role, span, body, ours):
        change.hand_edit(f"{POLICY} or outside the markers", span.body.encode(), body)
    if not wanted:
        rest = without(text, span, role, bool(ours.about(path, "no-final-newline"))) if span else text
        change.after = rest.encode() if rest or ours.about(path, "was-empty") else None
        return change

    if any(marker_in(line) for line in wanted.body.split("\n")):
        raise Refusal(f"{LAYER}/repo: a text meant for {path} holds a majordomus marker line; take it out")
    newline = "\r\n" if "\r\n" in text and not _is_shell(role) else "\n"  # A shell cannot run CRLF.
    block = _marked(wanted.body, role).replace("\n", newline)
    if not span:
        habits = [("was-empty", path, "", "")] if before == b"" else []
        if _goes_first(role):
            at = len((_PREAMBLE.match(text) or [""])[0])
            text = text[:at] + block + newline + (newline if text[at:] else "") + text[at:]
        else:
            if text and not text.endswith("\n"):
                habits = [("no-final-newline", path)]
            text = with_last(text, block, role, newline)
    elif change.conflict or change.keeps_copy or not is_made_from(span.digest, body):
        text = text[: span.start] + block + text[span.end :]
    ours.note_content(role, body, fingerprint(body, body, role))
    change.after = text.encode()
    change.lines = [*habits, *([] if path in BLOCK_FILES else [("block", path)])]
    return change


def own_text(text: str, name: str) -> str:
    """What the user wrote: the file less our block."""
    text = settle_block(text, name)
    span = find_block(text, name)
    return clean(without(text, span, name, False) if span else text)


def _quotes_a_conflict(text: str, wanted: Block | None) -> bool:
    """Whether the text has the wanted block, and its conflict markers are only a rule's example of some."""
    return wanted is not None and "<<<<<<<" in wanted.body and wanted.body in clean(text)


def _is_edited(path: str, role: str, span: Span, body: bytes, ours: Ownership) -> bool:
    found = clean(span.body).removesuffix("\n").encode()
    if meaning_digest(role, found) == meaning_digest(role, body):
        return False
    return is_made_from(span.digest, body) or not ours.is_untouched(path, found, [span.digest], is_marked=True)


def _gap(role: str) -> str:
    """The line before a block at the end. In a CRLF checkout, a shell would try to run an empty one."""
    return "#" if _is_shell(role) else ""


def _is_shell(role: str) -> bool:
    return role.endswith(".envrc")


def _marked(body: str, role: str) -> str:
    opening, closing = ("<!-- ", " -->") if _goes_first(role) else ("# ", "")
    digest = fingerprint(body.encode(), body.encode(), role)
    begin = f"{opening}{BEGIN} v{FORMAT} {digest} generated from {LAYER}/repo/; edit it there{closing}"
    return f"{begin}\n{body}\n{opening}{END}{closing}"


def with_last(text: str, block: str, role: str, newline: str) -> str:
    if text and not text.endswith("\n"):
        text += newline
    return text + (_gap(role) + newline if text else "") + block + newline


def without(text: str, span: Span, role: str, had_no_final_newline: bool) -> str:
    head, tail = text[: span.start], re.sub(r"\A\r?\n", "", text[span.end :])
    if _goes_first(role):
        return head + re.sub(r"\A\r?\n", "", tail)
    head = re.sub(rf"(?<=\n)(?:{_gap(role)})?\r?\n\Z", "", head)
    return re.sub(r"\r?\n\Z", "", head) if had_no_final_newline and not tail else head + tail


def _goes_first(role: str) -> bool:
    return not role.endswith((".envrc", ".toml"))
