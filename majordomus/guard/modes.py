"""How readable a copy may be."""

import functools
import os
import stat
from collections.abc import Callable


def mode_within(root: str, path: str) -> int:
    """A file's own permissions, less those of anyone whom its folders keep out."""
    return os.stat(f"{root}/{path}").st_mode & _folder_mode(root, os.path.dirname(path))


def modes_of_copies(root: str) -> Callable[[tuple[str, ...]], int]:
    """A function from sources to the mode that their copy may have: no access for those who cannot read them all."""
    folder_mode = functools.cache(functools.partial(_folder_mode, root))

    @functools.cache
    def mode_for(sources: tuple[str, ...]) -> int:
        mode = 0o777
        for source in sources:
            try:
                bits = os.stat(f"{root}/{source}").st_mode
            except (FileNotFoundError, NotADirectoryError):
                continue
            mode &= _for_readers(bits) & folder_mode(source.rpartition("/")[0])
        return mode

    return mode_for


def _folder_mode(root: str, folder: str) -> int:
    mode = 0o777
    while folder:
        # Whoever may enter a folder may read below it, so its execute bits are shifted to stand for read bits.
        mode &= _for_readers(os.stat(f"{root}/{folder}").st_mode << 2)
        folder = os.path.dirname(folder)
    return mode


def _for_readers(bits: int) -> int:
    return 0o700 | (0o070 if bits & stat.S_IRGRP else 0) | (0o007 if bits & stat.S_IROTH else 0)
