"""Git's patches, read as what each file gains and loses.

How a diff aligns its lines depends on their neighbours. What it adds and removes on balance does not, and the
balances of several commits add up to that of their squash.
"""

import codecs
import hashlib
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

# Whatever the person has configured, a patch must look the same.
PATCH = (
    *("--patch", "--full-index", "--no-prefix", "--no-renames", "--no-color", "--no-ext-diff", "--no-textconv"),
    *("--inter-hunk-context=0", "--submodule=short", "--ignore-submodules=dirty"),
)
_HUNK = re.compile(rb"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")


class Hunk(NamedTuple):
    """A piece of a file, before and after."""

    old: list[bytes]
    new: list[bytes]

    def lines(self) -> Counter[bytes]:
        return _balance(self.old, self.new)

    def neighbours(self) -> Counter[bytes]:
        """The balance of pairs of adjacent lines, which says where a line is."""
        old, new = ([b"\n".join(pair) for pair in itertools.pairwise(side)] for side in self)
        return _balance(old, new)


class FilePatch(NamedTuple):
    path: bytes
    header: bytes
    hunks: list[Hunk]

    @property
    def is_deletion(self) -> bool:
        return b"\ndeleted file mode " in self.header

    @property
    def blob(self) -> bytes:
        """Its new content, or nothing if only its mode changed."""
        found = re.search(rb"\nindex \w+\.\.(\w+)", self.header)
        return found[1] if found else b""

    def existence(self) -> Counter[bytes]:
        """The balance of the file itself and of its mode. No line can be mistaken for these: they end in a newline."""
        balance: Counter[bytes] = Counter()
        for word, whole, mode in re.findall(rb"\n(new|old|deleted) (file )?mode (\d+)", self.header):
            sign = 1 if word == b"new" else -1
            balance.update({b"\nfile\n": sign if whole else 0, b"\nmode %s\n" % mode: sign})
        return balance

    def lines(self) -> Counter[bytes]:
        return Hunk(*([line for hunk in self.hunks for line in hunk[side]] for side in (0, 1))).lines()

    def neighbours(self) -> Counter[bytes]:
        balance: Counter[bytes] = Counter()
        for hunk in self.hunks:
            balance.update(hunk.neighbours())
        return balance


def parse(patch: bytes) -> list[FilePatch]:
    return [_file(section) for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]]


def digest(*parts: bytes) -> int:
    """A 48-bit digest, which any JSON reader holds exactly."""
    return int.from_bytes(hashlib.blake2b(b"\0".join(parts), digest_size=6).digest())


def _file(section: bytes) -> FilePatch:
    header = section.partition(b"\n@@ ")[0]
    names = header.partition(b"\n")[0]
    path = names[: len(names) // 2]
    if path.startswith(b'"'):
        path = codecs.decode(path[1:-1], "unicode_escape").encode("latin-1")
    return FilePatch(path, header, list(_hunks(iter(section[len(header) :].split(b"\n")))))


def _hunks(lines: Iterator[bytes]) -> Iterator[Hunk]:
    for sizes in filter(None, map(_HUNK.match, lines)):
        hunk, old_size, new_size = Hunk([], []), int(sizes[1] or 1), int(sizes[2] or 1)
        while len(hunk.old) < old_size or len(hunk.new) < new_size:
            line = next(lines, b"")
            if not line.startswith((b"+", b"\\")):
                hunk.old.append(line[1:])
            if not line.startswith((b"-", b"\\")):
                hunk.new.append(line[1:])
        yield hunk


def _balance(old: list[bytes], new: list[bytes]) -> Counter[bytes]:
    balance = Counter(new)
    balance.subtract(Counter(old))
    return Counter({line: times for line, times in balance.items() if times})
