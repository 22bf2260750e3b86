"""Reading rows from a database's bytes, as sqlite.org/fileformat.html lays them out.

SQLite itself reads nothing that lies behind a damaged page, though the rows there are whole.
"""

import struct
from collections.abc import Iterator

MAGIC = b"SQLite format 3\0"
HEADER_SIZE = 100
_USUAL_PAGE_SIZE = 4096
_INDEX_INTERIOR, _TABLE_INTERIOR, _INDEX_LEAF, _TABLE_LEAF = 2, 5, 10, 13
_NUMBER_SIZES = (0, 1, 2, 3, 4, 6, 8, 8, 0, 0)  # By serial type.


class Cut:
    """A value whose end was on a damaged page. Of a text, `start` is what could be read."""

    def __init__(self, start: str | None) -> None:
        self.start = start


Value = int | float | str | Cut | None


class Cell:
    """One row, or one entry of an index. A table WITHOUT ROWID is stored as an index, and has no `rowid`."""

    def __init__(self, rowid: int | None, values: list[Value]) -> None:
        self.rowid, self.values = rowid, values


class Pages:
    """`unreadable` counts the pages and cells that made no sense so far."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self.has_header = content.startswith(MAGIC) and len(content) >= HEADER_SIZE
        stated = _number(content, 16, 2) if self.has_header else 0
        self.size = stated if stated >= 512 and stated.bit_count() == 1 else _USUAL_PAGE_SIZE
        self.count = -(-len(content) // self.size)
        self.unreadable = 0

    @property
    def user_version(self) -> int:
        return _number(self._content, 60, 4) if self.has_header else 0

    @property
    def free_list(self) -> tuple[int, int]:
        """Its first page, and its length."""
        return (_number(self._content, 32, 4), _number(self._content, 36, 4)) if self.has_header else (0, 0)

    def tree(self, root: int) -> list[int]:
        """The pages that can be reached from a table's or an index's root."""
        reached: dict[int, None] = {}
        waiting = [root]
        while waiting:
            number = waiting.pop()
            page, start = self._page(number)
            if number in reached or not self._is_in_a_tree(number):
                self.unreadable += 1
                continue
            reached[number] = None
            if page[start] in (_INDEX_INTERIOR, _TABLE_INTERIOR):
                waiting += [_number(page, offset, 4) for offset in (start + 8, *_cell_offsets(page, start))]
        return list(reached)

    def in_use(self) -> list[int]:
        """Every page that looks like part of a tree, less the free ones, which may still hold deleted rows."""
        free: set[int] = set()
        trunk, _ = self.free_list
        while 0 < trunk <= self.count and trunk not in free:
            page, _ = self._page(trunk)
            leaves = min(_number(page, 4, 4), self.size // 4 - 2)
            free.update([trunk], (_number(page, 8 + 4 * index, 4) for index in range(leaves)))
            trunk = _number(page, 0, 4)
        return [number for number in range(1, self.count + 1) if number not in free and self._is_in_a_tree(number)]

    def cells(self, number: int) -> Iterator[Cell]:
        page, start = self._page(number)
        if page[start] == _TABLE_INTERIOR:
            return
        for offset in _cell_offsets(page, start):
            try:
                yield self._cell(page, page[start], offset)
            except (IndexError, ValueError):
                self.unreadable += 1
                return  # Its neighbours cannot be trusted either.

    def _page(self, number: int) -> tuple[bytes, int]:
        """Its bytes, and where its own header starts. One that is not in the file reads as zeros."""
        page = self._content[(number - 1) * self.size : number * self.size] if number > 0 else b""
        return page.ljust(self.size, b"\0"), HEADER_SIZE if number == 1 else 0

    def _is_in_a_tree(self, number: int) -> bool:
        page, start = self._page(number)
        return page[start] in (_INDEX_INTERIOR, _TABLE_INTERIOR, _INDEX_LEAF, _TABLE_LEAF)

    def _cell(self, page: bytes, kind: int, offset: int) -> Cell:
        length, offset = _varint(page, offset + 4 if kind == _INDEX_INTERIOR else offset)
        rowid, most_here = None, (self.size - 12) * 64 // 255 - 23
        if kind == _TABLE_LEAF:
            rowid, offset = _varint(page, offset)
            most_here = self.size - 35
        if length > len(self._content) or (rowid or 0) >= 2**63:
            raise ValueError("not a cell")
        if length <= most_here:
            return Cell(rowid, _values(page[offset : offset + length], length))
        least_here = (self.size - 12) * 32 // 255 - 23
        here = least_here + (length - least_here) % (self.size - 4)
        here = here if here <= most_here else least_here
        rest = self._overflow(_number(page, offset + here, 4), length - here)
        return Cell(rowid, _values(page[offset : offset + here] + rest, length))

    def _overflow(self, number: int, length: int) -> bytes:
        """As much of a long row's chain of pages as is there."""
        parts: dict[int, bytes] = {}
        while len(parts) * (self.size - 4) < length and number not in parts:
            page, _ = self._page(number)
            following = _number(page, 0, 4)
            is_last = (len(parts) + 1) * (self.size - 4) >= length
            if not page.strip(b"\0") or is_last != (following == 0) or following > self.count:
                break
            parts[number], number = page[4:], following
        return b"".join(parts.values())[:length]


def _cell_offsets(page: bytes, start: int) -> list[int]:
    first = start + (12 if page[start] in (_INDEX_INTERIOR, _TABLE_INTERIOR) else 8)
    cells = min(_number(page, start + 3, 2), (len(page) - first) // 2)
    return list(struct.unpack_from(f">{cells}H", page, first))


def _values(record: bytes, length: int) -> list[Value]:
    header_end, cursor = _varint(record, 0)
    values: list[Value] = []
    position = header_end
    while cursor < header_end:
        serial_type, cursor = _varint(record, cursor)
        is_text = serial_type >= 13 and serial_type % 2 == 1
        size = (serial_type - 13) // 2 if is_text else _NUMBER_SIZES[serial_type]  # We store no blobs.
        raw = record[position : position + size]
        position += size
        if len(raw) < size:
            values.append(Cut(_text(raw) if is_text else None))
        else:
            values.append(_text(raw) if is_text else _scalar(serial_type, raw))
    if position != length:
        raise ValueError("not a record")
    return values


def _text(raw: bytes) -> str:
    return raw.decode(errors="replace").replace("\0", "\ufffd")


def _scalar(serial_type: int, raw: bytes) -> int | float | None:
    if serial_type == 0:
        return None
    if serial_type == 7:
        return float(struct.unpack(">d", raw)[0])
    return serial_type - 8 if serial_type > 7 else int.from_bytes(raw, signed=True)


def _number(content: bytes, offset: int, size: int) -> int:
    return int.from_bytes(content[offset : offset + size])


def _varint(content: bytes, offset: int) -> tuple[int, int]:
    """The number, and the offset after it."""
    value = 0
    for position in range(offset, offset + 8):
        value = value << 7 | content[position] & 0x7F
        if content[position] < 0x80:
            return value, position + 1
    return value << 8 | content[offset + 8], offset + 9
