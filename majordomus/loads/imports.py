"""`@file` in an instruction file, and the comments that an agent leaves out."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.guard.overwriting import one_name
from majordomus.layer.markers import BEGIN, END
from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.providers.provider import Provider

MOST_IMPORTS = 100
_NOT_PROSE = r"(?s)```.*?```|`[^`\n]*`|<!--.*?(?:-->|\Z)"
_IMPORT = r"(?<!\S)@([\w.][\w./-]{0,250})"
_FENCE_OR_COMMENT = r"(?ms)^ {0,3}(?:(```|~~~).*?(?:^ {0,3}\1|\Z)|<!--.*?(?:(-->)[ \t]*\n?|\Z))"
_OUR_BLOCK = re.compile(rf"(?s)<!-- {BEGIN}.*?(?:<!-- {END}|\Z)")


def imports_in(text: str, file: str) -> list[str]:
    """The paths that it names, from the root. They need not exist."""
    if "@" not in text:
        return []
    names = re.findall(_IMPORT, re.sub(_NOT_PROSE, "", text))[:MOST_IMPORTS]
    return list(dict.fromkeys(os.path.normpath(os.path.join(os.path.dirname(file), name)) for name in names))


def without_comments(text: str) -> str:
    """The text without the HTML comments that begin a line. Code blocks are left alone."""
    return re.sub(_FENCE_OR_COMMENT, lambda found: "" if found[2] else found[0], text) if "<!--" in text else text


def imported(files: Files, file: str, text: str, hops: int, below: str = ".") -> Iterator[tuple[str, str]]:
    """(path, the file that names it) for each file that `text` pulls in, from within the folder `below`."""
    pending, seen = [(file, text, hops)], {files.real(file)}
    for importer, content, hops_left in pending:  # The list grows as imports are found.
        for path in imports_in(content, importer) if hops_left else ():
            is_in_reach = below == "." or path.startswith(f"{below}/")
            if is_in_reach and files.real(path) not in seen and len(seen) <= MOST_IMPORTS:
                seen.add(files.real(path))
                pending.append((path, _OUR_BLOCK.sub("", files.text(path) or ""), hops_left - 1))
                yield path, importer


def loaded_files(reader: Reader, provider: Provider, names: list[str]) -> list[str]:
    """The real paths of these instruction files, and of what their hand-written text imports. None need exist."""
    files = Files(reader)
    found = [one_name(reader.tree, name) for name in names]
    for file in list(found):
        text = _OUR_BLOCK.sub("", files.text(file) or "")
        for path, _ in imported(files, file, text, provider.loading.import_hops):
            with suppress(Refusal):  # One from outside the repository is not ours to read.
                found.append(one_name(reader.tree, path))
    return list(dict.fromkeys(found))
