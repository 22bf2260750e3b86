"""One spelling for what a formatter such as prettier may spell either way: bullets, emphasis, tables, quotes.

The result is only ever digested. White space is left to `digests.py`, except in code where it means nothing.
"""

import functools
import re

MARKDOWN, YAML = (".md", ".mdc"), (".yaml", ".yml")
SCRIPTS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".css", ".scss", ".jsonc")
_FENCED_SCRIPTS = (*SCRIPTS, ".json", ".javascript", ".typescript")

# Patterns that few files need are left for `re` to compile when one does.
_STRING = rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_SCRIPT_TOKEN = rb"//[^\n]*+|`(?:[^`\\]|\\.)*+`?|%b|[\w$]++|\+\+|--|\S" % _STRING
_OPTIONAL_IN_SCRIPTS = (
    (rb"\0;(?=\0)|\0,(?=\0[)\]}]\0)", b""),
    (rb"\0\(\0([\w$]++)\0\)(?=\0=\0>)", b"\0\\1"),  # Around an arrow function's one parameter.
    (rb'(?<=[{,]\0)"([\w$]++)"(?=\0:)', rb"\1"),
)
_YAML_STYLE = re.compile(rb""""(?:[^"\\\n]|\\.)*+"|(?<!\w)'(?:[^'\n]|'')*+'|[\[{]\s++|(?:,\s*+|(?<!\s)\s++)[\]}]""")
_YAML_SIGN = re.compile(rb"['\\\[\]{}]")  # Without one, there is only one way to spell it.
_FRONT_MATTER = re.compile(rb"(?s)---\n.*?\n---\n")
_OPENING_COMMENT = re.compile(rb"<!--[^\n]*-->\n++")
_CODE = re.compile(
    rb"(?ms)^(?P<indent>[ >]*+)(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)(?P<language>[^\n]*+)\n"
    rb"(?P<code>.*?)(?:^[ >]*+(?P=fence)|\Z)"
    rb"|`[^`\n]++`|(?<=\n\n)(?: {4}(?! *+(?:[-*+]|\d++[.)]) )[^\n]*+\n?)++"
)
_PROSE = (  # Each with the signs, one of which a text must have for it to apply.
    (b"\\", rb"\\(?=[*_#+\-.\[\]<>&~$])", b""),
    (b"*+", rb"(\n[ \t>]*+)[*+](?=[ \t](?!\* \*))", rb"\1-"),
    (b".)", rb"(\n[ \t>]*+)\d{1,9}[.)](?=[ \t])", rb"\g<1>1."),
    (b"=", rb"(?m)^([^\n]++)\n=++$", rb"# \1"),
    (b"-", rb"(?m)\n(\w[^\n|]*+)\n--++$", rb"\n## \1"),
    (b"*-", rb"\n(?:[*-] ?){3,}+(?=\n)", b"\n---"),
    (b"#", rb" #++(?=\n)", b""),
    (b"'", rb" '([^'\n]*+)'\)", rb' "\1")'),  # A link's title.
)
_TABLE_RULE = re.compile(rb"(?m)^(?=[^\n]*\|)[ \t|:-]++$")


@functools.lru_cache(maxsize=4096)  # Several digests are taken of one file, and an import comes back to it.
def unstyled(path: str, content: bytes) -> bytes:
    name = path.lower()
    if not name.endswith((*MARKDOWN, *YAML, *SCRIPTS)):
        return content
    text = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    if name.endswith(MARKDOWN):
        return _markdown(text)
    return _yaml(text) if name.endswith(YAML) else _script(text)


def _script(text: bytes) -> bytes:
    """The script's tokens in one style. Most parentheses are kept, since they can change what the code does."""
    tokens = (
        _double_quoted(token) if token[0] in b"\"'" and token[1:] else token.rstrip()
        for token in re.findall(_SCRIPT_TOKEN, text)
    )
    joined = b"\0%b\0" % b"\0".join(_without_returns_parentheses(list(tokens)))
    for pattern, replacement in _OPTIONAL_IN_SCRIPTS:
        joined = re.sub(pattern, replacement, joined)
    return joined


def _without_returns_parentheses(tokens: list[bytes]) -> list[bytes]:
    """Drop the parentheses around a whole returned value, which a formatter adds when it breaks the line."""
    opened, dropped = [], set()
    for at, token in enumerate(tokens):
        if token == b"(":
            opened.append(at)
        elif token == b")" and opened:
            start, following = opened.pop(), b"".join(tokens[at + 1 : at + 2])
            if tokens[start - 1] == b"return" and (following in (b";", b"}") or following.isalpha()):
                dropped |= {start, at}
    return [token for at, token in enumerate(tokens) if at not in dropped]


def _double_quoted(string: bytes) -> bytes:
    return b'"%b"' % string[1:-1].replace(b'\\"', b'"').replace(b"\\'", b"'")


def _yaml(text: bytes) -> bytes:
    def plain(found: re.Match[bytes]) -> bytes:
        token = found[0]
        if token.startswith(b"'"):
            return b'"%b"' % token[1:-1].replace(b"''", b"'")
        return _double_quoted(token) if token.startswith(b'"') else token.lstrip(b",").strip()

    return _YAML_STYLE.sub(plain, text) if _YAML_SIGN.search(text) else text


def _markdown(text: bytes) -> bytes:
    front = found[0] if (found := _FRONT_MATTER.match(text)) else b""
    body = text[len(front) :].lstrip(b"\n")
    comment = found[0] if (found := _OPENING_COMMENT.match(body)) else b""
    return _yaml(front) + comment + _body(body[len(comment) :])


@functools.lru_cache(maxsize=2048)  # Below our marker, a rule's text is the same for every provider.
def _body(text: bytes) -> bytes:
    """Code is set aside first: a `*` in it is no emphasis."""
    pieces: list[bytes] = []

    def set_aside(found: re.Match[bytes]) -> bytes:
        pieces.append(_fenced(found) if found["fence"] else found[0])
        return b"\0"

    if b"\0" in text:
        return text
    has_code = b"`" in text or b"~~~" in text or b"\n\n    " in text
    prose = b"\n" + (_CODE.sub(set_aside, text) if has_code else text).replace(b"_", b"*")
    for signs, pattern, replacement in _PROSE:
        if any(sign in prose for sign in signs):
            prose = re.sub(pattern, replacement, prose)
    if b"|" in prose and _TABLE_RULE.search(prose):
        prose = b"\n".join(_table_row(line) if b"|" in line else line for line in prose.split(b"\n"))
    if not pieces:
        return prose[1:]
    return b"".join(words + code for words, code in zip(prose[1:].split(b"\0"), [*pieces, b""], strict=True))


def _fenced(found: re.Match[bytes]) -> bytes:
    indent, code = found["indent"], found["code"]
    suffix = "." + found["language"].strip().partition(b" ")[0].decode(errors="replace").lower()
    if suffix in _FENCED_SCRIPTS:
        code = _script(code).replace(b"\0", b" ") + b"\n"
    elif suffix in YAML:
        code = _yaml(code)
    return b"%b```%b\n%b%b```" % (indent, found["language"], code, indent)


def _table_row(line: bytes) -> bytes:
    if _TABLE_RULE.match(line):
        line = re.sub(rb"-++", b"---", line)
    return b"| %b |" % b" | ".join(cell.strip() for cell in line.strip().strip(b"|").split(b"|"))
