"""Bounded reads and atomic writes."""

import os
import stat
from contextlib import suppress

from majordomus.errors import Refusal

MEGABYTE = 1024 * 1024


def read_bytes(path: str, limit: int = 16 * MEGABYTE, name: str = "") -> bytes | None:
    """The file's content, or None if there is no such file. Errors call it `name`."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{name or path}: not a regular file; move it out of the way")
        if status.st_size > limit:
            raise Refusal(f"{name or path}: larger than the limit of {limit // MEGABYTE} MB; make it smaller")
        descriptor = os.open(path, os.O_RDONLY)  # A file object takes twice the system calls.
    except (FileNotFoundError, NotADirectoryError):
        return None
    try:
        chunks = []
        while chunk := os.read(descriptor, max(status.st_size, 4096)):
            chunks.append(chunk)
        return b"".join(chunks)
    finally:
        os.close(descriptor)


def decode(content: bytes, name: str) -> str:
    """The text exactly as saved, with its byte order mark and line ends."""
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(f"{name}:{line}: not UTF-8 text; save the file as UTF-8") from None


def clean(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: str, limit: int = 16 * MEGABYTE, name: str = "") -> str | None:
    content = read_bytes(path, limit, name)
    return None if content is None else clean(decode(content, name or path))


def write_new(path: str, content: bytes, mode: int = 0o666) -> None:
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW, mode)
    try:
        while content:
            content = content[os.write(descriptor, content) :]
    finally:
        os.close(descriptor)


def write_atomically(path: str, content: bytes, mode: int = 0o600, *, replace: bool = True) -> None:
    """Readers see all of the content or none. Without `replace`, the first writer wins."""
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        write_new(temporary, content, mode)
        (os.replace if replace else os.link)(temporary, path)
    except FileExistsError:
        pass
    finally:
        discard(temporary)


def discard(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def relative_inside(path: str, folder: str) -> str | None:
    """`path` from `folder`, or None if it lies elsewhere. Both have their symlinks resolved already."""
    if path == folder:
        return "."
    prefix = folder.rstrip("/") + "/"
    return path[len(prefix) :] if path.startswith(prefix) else None


def signature(path: str) -> str:
    """Changes whenever the file is written, without reading it."""
    try:
        status = os.lstat(path)
    except OSError:
        return "absent"
    return f"{status.st_mtime_ns}:{status.st_size}:{status.st_ino}"
