"""Planning our block in one of the user's text files.

In an instruction file it goes first, where no provider cuts it. In .envrc it goes last, after whatever puts
majordomus on PATH, and in TOML last too, since a table would capture the keys that follow it.
"""

import re

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.generate.artifacts import Block
from majordomus.generate.edit import Change
from majordomus.generate.record import Record, fingerprint, loose_digest
from majordomus.layer.markers import BEGIN, END, FORMAT, Span, find_block, marker_in
from majordomus.layer.paths import LAYER, POLICY

USUAL_PLACES = (".envrc", ".codex/config.toml", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md")
_PREAMBLE = re.compile(r"\ufeff?(?:---\r?\n(?=[\w-]+:).*?\n---\r?\n)?", re.DOTALL)


def plan_block(path: str, before: bytes | None, wanted: Block | None, record: Record, role: str) -> Change:
    """`role` is the name that the file is read by, which a symlink makes different from `path`."""
    change = Change(path, before, before, shared=True)
    if not wanted and BEGIN.encode() not in (before or b""):
        return change
    text = decode(before or b"", path)
    if "\0" in text:
        raise Refusal(f"{path}: not UTF-8 text; save the file as UTF-8")
    span = find_block(text, path)
    habits = record.about(path, "was-empty", "no-final-newline")
    body = wanted.body.encode() if wanted else b""
    if span:
        found = span.body.encode()
        if not span.digest.startswith(loose_digest(found)) and loose_digest(found) != loose_digest(body):
            change.hand_edit(f"{POLICY} or outside the markers", found, body)
    if not wanted:
        rest = _without(text, span, role, bool(record.about(path, "no-final-newline"))) if span else text
        change.after = rest.encode() if rest or record.about(path, "was-empty") else None
        return change

    if any(marker_in(line) for line in wanted.body.split("\n")):
        raise Refusal(f"{LAYER}/repo: a text meant for {path} holds a majordomus marker line; take it out")
    newline = "\r\n" if "\r\n" in text and role != ".envrc" else "\n"  # A shell cannot run CRLF.
    block = _marked(wanted.body, role).replace("\n", newline)
    if not span:
        habits = [("was-empty", path, "", "")] if before == b"" else []
        if _goes_first(role):
            at = len((_PREAMBLE.match(text) or [""])[0])
            text = text[:at] + block + newline + (newline if text[at:] else "") + text[at:]
        else:
            if text and not text.endswith("\n"):
                habits, text = [("no-final-newline", path)], text + newline
            text += (newline if text else "") + block + newline
    elif change.conflict or span.digest != fingerprint(body, body):
        text = text[: span.start] + block + text[span.end :]
    change.after = text.encode()
    change.lines = [*habits, *([] if path in USUAL_PLACES else [("block", path)])]
    return change


def own_text(text: str, name: str) -> str:
    """What the user wrote: the file less our block."""
    span = find_block(text, name)
    return clean(_without(text, span, name, False) if span else text)


def _marked(body: str, role: str) -> str:
    opening, closing = ("<!-- ", " -->") if _goes_first(role) else ("# ", "")
    digest = fingerprint(body.encode(), body.encode())
    begin = f"{opening}{BEGIN} v{FORMAT} {digest} generated from {LAYER}/repo/; edit it there{closing}"
    return f"{begin}\n{body}\n{opening}{END}{closing}"


def _without(text: str, span: Span, role: str, had_no_final_newline: bool) -> str:
    head, tail = text[: span.start], re.sub(r"\A\r?\n", "", text[span.end :])
    if _goes_first(role):
        return head + re.sub(r"\A\r?\n", "", tail)
    head = re.sub(r"(?<=\n)\r?\n\Z", "", head)
    return re.sub(r"\r?\n\Z", "", head) if had_no_final_newline and not tail else head + tail


def _goes_first(role: str) -> bool:
    return not role.endswith((".envrc", ".toml"))
