"""What an import has gathered so far."""

import os
from collections.abc import Iterator

from msgspec import Struct

from majordomus.errors import Refusal
from majordomus.generate.record import Line, Record
from majordomus.git.changes import ignored
from majordomus.layer.contents import Layer
from majordomus.layer.paths import LAYER, confined, files_under


class Report(Struct, frozen=True):
    """`result` is copied or merged, and `detail` the place in the layer; or left, and `detail` the reason."""

    source: str
    result: str
    detail: str


class Intake(Struct):
    root: str
    layer: Layer  # As it will be.
    record: Record
    files: dict[str, bytes] = {}  # To be written to the layer.
    executable: set[str] = set()
    carried: list[tuple[str, str]] = []  # (original, the output that it stands for)
    left: list[str] = []
    lines: set[Line] = set()
    reports: list[Report] = []

    def leave(self, path: str, reason: object, *, may_block: bool = True) -> None:
        cause = str(reason).removeprefix(path).lstrip(":0123456789 ")
        self.reports.append(Report(path, "left", cause))
        self.left += [path] * may_block

    def carry(self, path: str, output: str, place: str, known: bool, holds_all: bool) -> None:
        """The original at `path` is now `place` in the layer, and stands for `output`."""
        if holds_all:
            self.reports.append(Report(path, "merged" if known else "copied", place))
            self.carried.append((path, output))
        else:
            self.leave(path, f"has front matter that {place} lacks", may_block=False)
            self.lines.add(("kept", path, output))

    def originals(self, folder: str | None, suffix: str, singles: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
        """The user's files there, as (real path, name less the suffix). Those it may not copy are reported."""
        named = {path: os.path.basename(path).lstrip(".").removesuffix(".md") for path in singles}
        try:
            real = folder and confined(self.root, folder)
            if real and not real.startswith(f"{LAYER}/"):
                for name in files_under(self.root, real):
                    if name.lower().endswith(suffix):
                        named[f"{real}/{name}"] = name[: -len(suffix)]
                    elif not name.endswith((".gitkeep", ".mdc")):
                        self.leave(f"{real}/{name}", f"not a {suffix} file", may_block=False)
        except Refusal as reason:
            self.leave(str(folder), reason, may_block=False)
        paths = [path for path in named if os.path.isfile(f"{self.root}/{path}") and not self.is_ours(path)]
        private = self.private(paths)
        for path in paths:
            if os.path.realpath(f"{self.root}/{path}") != f"{self.root}/{path}":
                self.leave(path, "a link to another file", may_block=False)
            elif path in private:
                self.leave(path, "git ignores it, so it may be private")
            else:
                yield path, named[path]

    def is_ours(self, path: str) -> bool:
        return bool(self.record.about(path, "file"))

    def private(self, paths: list[str]) -> set[str]:
        return ignored(self.root, paths) if paths else set()
