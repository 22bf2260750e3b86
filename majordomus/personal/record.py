"""What `agents setup` and `shell setup` did on this machine, so that `--remove` can give the same bytes back."""

import os
from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.personal import writing
from majordomus.personal.places import data_folder, missing_folders
from majordomus.personal.writing import Edit
from majordomus.text import tilde


class Trace(Struct, omit_defaults=True):
    """What we did to one file. It holds nothing of the person's settings."""

    owner: str  # A provider or a shell.
    is_whole: bool = False  # All of the file is ours.
    is_new: bool = False
    lacked_newline: bool = False
    digest: str = ""  # Of a whole file as we wrote it; of another, as we found it.
    entries: dict[str, str] = {}  # By slot, the digest of what we put there.
    was_empty: dict[str, str] = {}  # As `JsonEditor` has it.
    lock: str = ""


class _Stored(Struct):
    files: dict[str, Trace] = {}
    folders: list[str] = []  # Those that we made.


class Record:
    def __init__(self) -> None:
        self._path = f"{data_folder()}/setup.json"
        self._content = writing.read(self._path)
        try:
            stored = msgspec.json.decode(self._content or b"{}", type=_Stored)
        except msgspec.DecodeError:
            raise Refusal(f"{tilde(self._path)}: damaged; delete it, and run the command again") from None
        self.files, self._folders = stored.files, stored.folders

    def note_folders_for(self, paths: Iterable[str]) -> None:
        """Call it before they are made."""
        self._folders = sorted({*self._folders, *(folder for path in paths for folder in missing_folders(path))})

    def save_with(self, edits: Sequence[Edit] = (), *, removing: bool = False) -> None:
        """Save the record and apply the edits, in an order that leaves all our changes recorded if we are killed."""
        if self.files:
            self.note_folders_for([self._path, *(edit.path for edit in edits if edit.after is not None)])
        content = msgspec.json.encode(_Stored(self.files, self._folders), order="sorted") if self.files else None
        own = Edit(self._path, self._content, content)
        writing.apply([*edits, own] if removing else [own, *edits])
        self._content = content
        if removing:
            writing.remove_empty([*self._folders, os.path.dirname(self._path)])
