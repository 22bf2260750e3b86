"""Recognising credentials in an MCP server's definition.

It is stricter than for prose, since a false alarm only means that the person copies the server by hand.
"""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from majordomus.credentials.in_text import PATH, SWITCH, assignments, credential_in, looks_random, snake_case

_REFERENCE = re.compile(r"\$\{[A-Za-z_]\w*+(?::-([^{}]*+)|:[\w.-]++)?\}|\$[A-Z_][A-Z0-9_]++(?![a-z])")
_REFERRED = "$$"  # What a reference such as `${NAME}` is replaced with.
_SUSPECT_NAME = re.compile(
    r"passw|passphrase|passcode|secret|token|credential|cookie|bearer|private|authoriz"
    r"|(?:key|keys|pass|pwd|pw|auth)(?![a-z])|(?<![a-z])(?:pat|dsn|creds?|pin|otp|jwt|sig|signature|salt|session)(?![a-z])"
)
_DESCRIBING_NAME = re.compile(r"^no_|max_|_(?:file|path|dir|url|uri|endpoint|mode|type|method|name|limit|timeout|ttl)$")
_PINNED_VERSION = re.compile(r"@sha256:[0-9a-f]{64}|(?<=[\w/])[@#][0-9a-f]{40}(?![0-9a-f])")
_SUSPECT_TEXT = re.compile(
    r"(?<![A-Za-z0-9])(?:sk|pk|gh[pousr]|glpat|xox[a-z])[-_]\w"
    r"|[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}"
    r"|(?<![A-Za-z0-9])(?=[A-Za-z0-9]{16})(?:[A-Za-z]*+\d){3}"
)
_LOGINS = (
    re.compile(r"://[^\s/:\[]{0,128}+:(?!\d{1,5}/)([^\s@]{1,256}+)@"),
    re.compile(r"https?://([^\s/:@]{1,256}+):?@"),
    re.compile(r"(?<![^\s=\"'])(?!(?:npm|jsr|github|mailto):)[\w.$-]{1,64}+:(?!//)([^\s@]{1,128}+)@"),
    re.compile(r"(?<![^\s=\"'])\w{1,64}+/([^\s@/]{1,128}+)@(?://|[\w.-]{1,128}+[:/])"),
    re.compile(r"(?<!\S)(?:-[uU] ?|--(?:proxy-)?(?:user|login)[ =])[\"']?[^\s:]{1,64}+:(?!\d{1,5}(?!\S))(\S{1,128}+)"),
    re.compile(r"(?i)(?<![\w-])(?:bearer|basic) ([^\s\"']{1,128}+)"),
)
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]{0,20}|[A-Z]{1,20}|\d{1,6}|[a-z0-9]{1,3}")
_NOT_A_PASSWORD = re.compile(r"\d{1,5}(?:[.:]\d{1,5}){0,5}(?:/tcp|/udp)?|@[\w-]+/.*|-.*|\.")
_LONG_OPTIONS = {"-port", "-path", "-project", "-profile", "-proxy", "-prefix", "-protocol", "-provider", "-plugin"}
_LAUNCHERS = {"npx", "bunx", "pnpx", "uvx", "uv", "cargo", "mkdir"}


def credential_in_server(server: Mapping[str, Any]) -> str | None:
    """Where a server's definition may hold a literal secret, such as "env.API_KEY". It errs towards yes."""
    for section in ("env", "headers"):
        for name, written in server.get(section, {}).items():
            value = _without_references(written)
            if _is_named_secret(name, value) or _is_suspect(value) or not _is_plain_setting(value):
                return f"a name in its {section}" if credential_in(name) else f"{section}.{name}"
    arguments = [_without_references(one) for one in (server.get("command", ""), *server.get("args", []))]
    line = " ".join(arguments)  # An option and its value may be two arguments, or part of one for `sh -c`.
    if _is_suspect(line) or _has_secret_option(line.split()):
        return "an argument"
    return "its URL" if _is_suspect(_without_references(server.get("url", ""))) else None


def _without_references(text: str) -> str:
    """Replace each reference to a variable. The default in `${NAME:-default}` stays, since it is literal text."""
    return _REFERENCE.sub(lambda reference: reference[1] or _REFERRED, text)


def _is_written_out(value: str) -> bool:
    rest = re.sub(r"(?i)^(?:bearer|basic|token|bot|apikey)(?: |$)", "", value).replace(_REFERRED, "")
    return bool(rest.strip(" :\"'{}[]"))


def _is_named_secret(name: str, value: str) -> bool:
    words = snake_case(name)
    if not _SUSPECT_NAME.search(words) or _DESCRIBING_NAME.search(words):
        return False
    return _is_written_out(value) and not SWITCH.fullmatch(value) and not PATH.fullmatch(value)


def _is_suspect(text: str) -> bool:
    text = _PINNED_VERSION.sub("", text)
    if credential_in(text) or _SUSPECT_TEXT.search(text) or looks_random(text):
        return True
    if any(_is_written_out(found[1]) for login in _LOGINS for found in login.finditer(text)):
        return True
    return any(_is_named_secret(name, value) for name, sign, _, value in assignments(text) if sign.strip())


def _is_plain_setting(value: str) -> bool:
    """A path, an address or ordinary words. Under any name, something else could be a password."""
    if PATH.fullmatch(value) or re.match(r"/|[a-z][a-z0-9+:]{0,30}://", value):
        return True
    words = re.split(r"[-_.,:;/ =*@\"{}\[\]]", value.replace(_REFERRED, " "))
    return all(_PLAIN_WORD.fullmatch(word) for word in words)


def _has_secret_option(words: list[str]) -> bool:
    program = ""  # A launcher's own `-p` names a package; that of the program which it starts may be a password.
    for word, following in pairwise([*words, ""]):
        if not word.startswith("-"):
            if word != "run":
                program = word.rpartition("/")[2]
        elif "=" not in word and not following.startswith("-") and _is_named_secret(word, following):
            return True
        elif word[:2] in ("-p", "-P") and word.partition("=")[0] not in _LONG_OPTIONS and program not in _LAUNCHERS:
            value = word[2:].removeprefix("=") or following
            if _is_written_out(value) and not _NOT_A_PASSWORD.fullmatch(value) and not PATH.fullmatch(value):
                return True
    return False
