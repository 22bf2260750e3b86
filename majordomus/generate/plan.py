"""Compare what the layer wants with what is there. Nothing is written here."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.artifacts import Artifact, Entry, File
from majordomus.generate.blocks import USUAL_PLACES, plan_block
from majordomus.generate.edit import Change, Conflict, diff
from majordomus.generate.entries import plan_entries
from majordomus.generate.record import Line, Record
from majordomus.generate.servers import check_toml
from majordomus.generate.whole_files import give_back, plan_file
from majordomus.git.changes import ignored
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, RECORD, confined
from majordomus.providers import PROVIDERS


class Plan(Struct, dict=True):
    root: str
    changes: list[Change]
    old_lines: set[Line]
    new_lines: set[Line]
    earlier: frozenset[Line]
    examined: list[str]

    @functools.cached_property
    def private(self) -> set[str]:
        """The changing files that git ignores. They may hold secrets, and need not exist."""
        return ignored(self.root, [change.path for change in self.changes]) if self.changes else set()

    def refuse_conflicts(self) -> None:
        if conflicts := [(change.path, change.conflict) for change in self.changes if change.conflict]:
            path, first = conflicts[0]
            others = f" (and {len(conflicts) - 1} more)" if conflicts[1:] else ""
            raise Conflict(f"{first}{others}", "" if path in self.private else first.detail)

    def stale(self) -> list[tuple[str, str]]:
        """What `--check` fails on, as (action, path)."""
        excused = {change.path for change in self.changes if change.before is None} & self.private
        found = [(change.action, change.path) for change in self.changes if change.path not in excused]
        recorded = any(line[1] not in excused for line in self.old_lines ^ self.new_lines)
        return found + [("update", RECORD)] * recorded

    def diff(self) -> str:
        return "\n".join(
            f"{change.path}: {change.action} (git ignores it, so its lines are not shown)"
            if change.path in self.private and change.before
            else diff(change.path, change.before, change.after)
            for change in self.changes
        )


class Places:
    """Where a path really is. Each folder is resolved once: there may be thousands of files."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._folder = functools.cache(functools.partial(confined, root))

    def real(self, path: str) -> str:
        folder, name = os.path.split(path)
        if name in ("", ".", "..") or name.lower() == ".git" or os.path.islink(f"{self._root}/{path}"):
            return confined(self._root, path)
        return f"{self._folder(folder)}/{name}".removeprefix("./")


def make_plan(root: str, artifacts: Iterable[Artifact], record: Record, *, removing: bool = False) -> Plan:
    """With `removing`, nothing is wanted, and `artifacts` only says what imported files held."""
    places = Places(root)
    wanted: dict[str, list[Artifact]] = defaultdict(list)
    for artifact in artifacts:
        wanted[places.real(artifact.path)].append(artifact)
    kept = _yield_to_imports(root, wanted, record)
    roles = {places.real(path): path for path in USUAL_PLACES if _could_hold_block(root, path)}
    recorded = {line[1] for line in record.of_kind("file", "block", "entry")}
    for path in recorded:
        places.real(path)  # The record is tracked, so anyone may have written it.

    planned = []
    for path in sorted(wanted.keys() | roles.keys() | recorded):
        if path.startswith(f"{LAYER}/"):
            continue  # A provider's folder links to the layer, so it reads the source itself.
        before = read_bytes(f"{root}/{path}", name=path)
        outputs = wanted.get(path, [])
        planned.append(_plan_path(path, before, outputs, record, roles.get(path, path), removing))
    changes = [
        change
        for change in planned
        if change.before != change.after or (change.executable and not os.access(f"{root}/{change.path}", os.X_OK))
    ]
    lines = {line for change in planned for line in change.lines} | kept
    return Plan(root, changes, record.lines, lines, record.earlier, [change.path for change in planned])


def _plan_path(
    path: str, before: bytes | None, outputs: list[Artifact], record: Record, role: str, removing: bool
) -> Change:
    first = outputs[0] if outputs else None
    for other in outputs[1:]:
        if not (isinstance(first, Entry) and isinstance(other, Entry)) and first != replace(
            other, path=outputs[0].path
        ):
            raise Refusal(f"{other.path} and {outputs[0].path} are one file, and need to differ; remove the link")
    if isinstance(first, File) or record.about(path, "file"):
        file = first if isinstance(first, File) else None
        if removing and record.about(path, "adopted"):
            return give_back(path, before, file, record)
        return plan_file(path, before, None if removing else file, record)
    if isinstance(first, Entry) or record.about(path, "entry"):
        entries = [entry for entry in outputs if isinstance(entry, Entry) and not removing]
        return plan_entries(path, before, entries, record, removing)
    block = None if removing else first
    change = plan_block(path, before, block, record, block.path if block else role)
    if block and block.path.endswith(".toml") and before and change.after != before:
        check_toml(path, change.after or b"")
    return change


def _yield_to_imports(root: str, wanted: dict[str, list[Artifact]], record: Record) -> set[Line]:
    """Send each output to the imported file that stands for it, and drop those that a kept file blocks."""
    standing = set()
    for line in record.of_kind("kept"):
        if os.path.exists(f"{root}/{line[1]}"):
            standing.add(line)
            for path in [path for path in wanted if path == line[2] or path.startswith(f"{line[2]}/")]:
                del wanted[path]
    for _, path, output in record.of_kind("adopted"):
        if output != path and output in wanted:
            if path in wanted:
                raise Refusal(f"{path}: your imported file, and a new rule has its name; rename the new rule")
            wanted[path] = [as_adopted(file, path) for file in wanted.pop(output) if isinstance(file, File)]
    for path, (first, *_) in list(wanted.items()):
        if isinstance(first, File) and first.alone and not record.about(path, "adopted"):
            del wanted[path]
    return standing


def as_adopted(file: File, path: str) -> File:
    """The output as the imported file at `path` holds it: the single rule files have no front matter."""
    if any(path in provider.older_rule_files for provider in PROVIDERS.values()):
        return replace(file, content=Page(file.content.decode(), path).body.encode())
    return file


def _could_hold_block(root: str, path: str) -> bool:
    """A link that leads elsewhere is an error only where we need to write through it."""
    try:
        return os.path.isfile(f"{root}/{confined(root, path)}")
    except Refusal:
        return False


def source_changes(root: str, files: dict[str, bytes], executable: Iterable[str] = ()) -> list[Change]:
    """Writes to the layer itself, as `init` and `import` make them."""
    programs = set(executable)
    changes = [
        Change(
            confined(root, path),
            read_bytes(f"{root}/{path}", name=path),
            content,
            executable=path in programs,
        )
        for path, content in files.items()
    ]
    return [change for change in changes if change.before != change.after]
