"""The patches that the edit tool of GPT models takes."""

import os

from majordomus.providers.events import Edit

_FILE_HEADERS = ("*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:")


def patch_edits(patch: str, folder: str) -> list[Edit]:
    return [Edit(os.path.join(folder, path), "\n".join(lines)) for path, lines in patch_changes(patch).items()]


def patch_changes(patch: str) -> dict[str, list[str]]:
    """Each file of a patch, with the lines that it removes or adds next to."""
    changes: dict[str, list[str]] = {}
    touched: list[str] = []
    previous = ""
    for line in patch.split("\n"):
        if line.lstrip().startswith(_FILE_HEADERS):
            if path := line.partition(":")[2].strip():
                touched = changes.setdefault(path, [])
        elif line.startswith("-"):
            touched.append(line[1:])
        elif line.startswith("+") and previous.startswith(" "):
            touched.append(previous[1:])
        previous = line
    return changes
