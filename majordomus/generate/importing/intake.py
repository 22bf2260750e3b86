"""What an import has gathered so far."""

import functools
import os
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from majordomus.credentials import credential_in
from majordomus.errors import Refusal
from majordomus.generate.artifacts import MARKER, MARKER_LINE
from majordomus.generate.importing.names import providers_line
from majordomus.generate.ownership import Ownership
from majordomus.generate.places import CONTENT_FOLDERS, package_of
from majordomus.generate.record import Line
from majordomus.git.command import Git
from majordomus.layer.contents import Layer
from majordomus.layer.markers import find_block
from majordomus.layer.paths import LAYER
from majordomus.layer.reader import Reader
from majordomus.providers.registry import PROVIDERS

# A suffix that only one provider's rules have shows up in another's folder where one folder links to the other.
_OWN_SUFFIXES = [one.rules.suffix for one in PROVIDERS.values() if one.rules and not one.rules.suffix.endswith(".md")]
_COPIES = {"node_modules", "vendor", "third_party", "fixtures", "testdata"}
_UNREPORTED = (".gitkeep", *_OWN_SUFFIXES)


def _is_a_copy(path: str) -> bool:
    """Whether the path is in vendored code or test data, whose rules and skills are not this project's."""
    return not _COPIES.isdisjoint(package_of(path).split("/"))


class Report(Struct, frozen=True):
    """`result` is copied, merged, updated or deleted, and `detail` the place in the layer; or left, and the reason.

    `note` says why it stays with its own agents, and which line changes that.
    """

    source: str
    result: str
    detail: str
    note: str = ""


def kept_note(providers: Sequence[str], reason: str) -> str:
    return f"{reason}; delete its line `{providers_line(providers)}` to share it"


class Intake(Struct, dict=True):
    reader: Reader
    layer: Layer  # As it will be.
    ours: Ownership
    files: dict[str, bytes] = {}  # To be written to the layer.
    origins: dict[str, str] = {}  # The original of each of those.
    executable: set[str] = set()
    carried: list[tuple[str, str]] = []  # (original, the output that it stands for)
    left: list[str] = []
    lines: set[Line] = set()
    reports: list[Report] = []

    @property
    def root(self) -> str:
        return self.reader.root

    def leave(self, path: str, reason: object, *, may_block: bool = True) -> None:
        # The report names the path already.
        cause = re.sub(
            rf"^{re.escape(path)}(?::(\d+): |: |/)", lambda at: f"line {at[1]}: " if at[1] else "", str(reason)
        )
        self.reports.append(Report(path, "left", cause))
        if may_block:
            self.left.append(path)

    def carry(self, path: str, output: str, place: str, known: bool, holds_all: bool, note: str = "") -> None:
        """The original at `path` is now `place` in the layer, and stands for `output`."""
        if holds_all:
            self.reports.append(Report(path, "merged" if known else "copied", place, note))
            self.carried.append((path, output))
            if not known:
                self.origins[place] = path
        else:
            self.leave(path, f"has front matter that {place} lacks", may_block=False)
            self.lines.add(("kept", path, output))

    def nested(self, folder: str) -> list[str]:
        """The subfolders that have a provider's `folder` of their own. Those that git ignores are not looked in."""
        return sorted(
            {package for path in self._nested_files if path.startswith(f"{(package := package_of(path))}/{folder}/")}
        )

    @functools.cached_property
    def _nested_files(self) -> list[str]:
        patterns = [f":(glob)*/**/{folder}/**" for folder in CONTENT_FOLDERS]
        listing = ("--no-literal-pathspecs", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
        return [path for path in Git(self.root, *listing, "--", *patterns).paths() if not _is_a_copy(path)]

    def originals(self, folder: str, suffix: str, singles: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
        """The user's files there, as (real path, name less the suffix). Those it may not copy are reported."""
        named = {path: os.path.basename(path).lstrip(".").removesuffix(".md") for path in singles}
        try:
            real = self.reader.tree.resolve(folder)
            if not real.startswith(f"{LAYER}/"):
                for name in self.reader.files_under(real):
                    if name.lower().endswith(suffix):
                        named[f"{real}/{name}"] = name[: -len(suffix)]
                    elif not name.endswith(_UNREPORTED):
                        self.leave(f"{real}/{name}", f"not a {suffix} file", may_block=False)
        except Refusal as reason:
            self.leave(folder, reason, may_block=False)
        paths = [path for path in named if os.path.isfile(f"{self.root}/{path}") and not self.is_ours(path)]
        links = {path for path in paths if not self._is_in_its_place(path)}
        reasons = self.reader.admit_shareable([path for path in paths if path not in links])
        for path in paths:
            if path in links:
                self.leave(path, "a link to another file", may_block=False)
            elif path in reasons:
                self.leave(path, f"{reasons[path]}, so it may be private")
            else:
                yield path, named[path]

    def text(self, path: str) -> str:
        text = self.reader.text(path) or ""
        if find_block(text, path):
            raise Refusal("it is an agent's instruction file, and holds our block")
        self.require_no_credential(path, text)
        # An output that was renamed still has our marker.
        return MARKER_LINE.sub(b"", text.encode(), 1).decode() if MARKER in text else text

    def require_no_credential(self, path: str, text: str) -> None:
        """A file that git holds already is shared, so there is no need to guess whether it has a secret."""
        tree = self.reader.tree
        if not tree.is_committed(tree.resolve(path)) and (kind := credential_in(text)):
            raise Refusal(f"{os.path.basename(path)} may hold {kind}; take that out, or commit it, and import again")

    def is_ours(self, path: str) -> bool:
        return bool(self.ours.about(path, "file"))

    def _is_in_its_place(self, path: str) -> bool:
        try:
            return self.reader.tree.resolve(path) == path
        except Refusal:
            return False
