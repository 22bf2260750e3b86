"""Compare what the layer wants with what is there. Nothing is written here."""

import functools
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.artifacts import Artifact, Block, Entry, File, placeholder
from majordomus.generate.merge.blocks import plan_block
from majordomus.generate.merge.change import Change, Conflict, diff
from majordomus.generate.merge.entries import plan_entries
from majordomus.generate.merge.whole_files import give_back, plan_file
from majordomus.generate.originals import as_given_back, original_in
from majordomus.generate.ownership import Ownership
from majordomus.generate.places import BLOCK_FILES, EVERY_PLACE, SINGLE_RULE_FILES, package_of
from majordomus.generate.record import Line, has_earlier_format, kept_file
from majordomus.git.tree import Tree
from majordomus.guard.copying import private
from majordomus.guard.modes import modes_of_copies
from majordomus.guard.overwriting import one_name, other_names, require_checked_out
from majordomus.layer.front_matter import Page
from majordomus.layer.paths import LAYER, RECORD, RULES


class Plan(Struct, dict=True):
    tree: Tree
    ours: Ownership
    changes: list[Change]
    new_lines: set[Line]
    examined: list[str]
    outputs: list[str]  # Those of the examined files that hold something of the layer's.
    originals: dict[str, bytes] = {}

    @property
    def root(self) -> str:
        return self.tree.root

    @property
    def old_lines(self) -> set[Line]:
        return self.ours.recorded

    @property
    def record_path(self) -> str:
        return kept_file(self.tree, RECORD)

    @functools.cached_property
    def ignored(self) -> set[str]:
        """The changing files that git ignores, which need not exist."""
        return self.tree.ignored([change.path for change in self.changes])

    @functools.cached_property
    def raises_format(self) -> bool:
        """Whether the record needs today's header, even if its lines stay as they are."""
        return bool(self.changes and self.new_lines) and has_earlier_format(f"{self.root}/{self.record_path}")

    def refuse_conflicts(self) -> None:
        if conflicts := [(change.path, change.conflict) for change in self.changes if change.conflict]:
            path, first = conflicts[0]
            others = f" (and {len(conflicts) - 1} more)" if conflicts[1:] else ""
            raise Conflict(f"{first}{others}", "" if private(self.tree, [path]) else first.detail)

    def stale(self) -> list[tuple[str, str]]:
        """What `--check` fails on, as (action, path)."""
        excused = {change.path for change in self.changes if change.before is None} & self.ignored
        found = [(change.action, change.path) for change in self.changes if change.path not in excused]
        if any(line[1] not in excused for line in self.old_lines ^ self.new_lines):
            found.append(("update", RECORD))
        return found

    def diff(self) -> str:
        reasons = private(self.tree, [change.path for change in self.changes if change.before])
        return "\n".join(
            f"{change.path}: {change.action} ({reasons[change.path]}, so its lines are not shown)"
            if change.path in reasons
            else diff(change.path, change.before, change.after)
            for change in self.changes
        )


def make_plan(tree: Tree, artifacts: Iterable[Artifact], ours: Ownership, *, removing: bool = False) -> Plan:
    """With `removing`, nothing is wanted, and `artifacts` only says what imported files held."""
    root = tree.root
    wanted: dict[str, list[Artifact]] = defaultdict(list)
    for artifact in artifacts:
        wanted[_place_of(tree, artifact)].append(artifact)
    kept = _yield_to_imports(root, wanted, ours)
    roles = {
        path: role
        for path, role in reversed(ours.places.real(*BLOCK_FILES).items())
        if os.path.isfile(f"{root}/{path}") or tree.tracked(path)
    }
    recorded = {line[1] for line in ours.of_kind("file", "block", "entry")}
    # A provider's folder may link to the layer, and then it reads the source itself.
    paths = sorted(path for path in wanted.keys() | roles.keys() | recorded if not path.startswith(f"{LAYER}/"))
    require_checked_out(tree, paths)

    planned: list[Change] = []
    linked: set[str] = set()
    originals: dict[str, bytes] = {}
    for path in sorted(paths, key=lambda path: path not in wanted):
        if path in linked and path not in wanted:
            continue
        before = read_bytes(f"{root}/{path}", name=path)
        if before and ours.about(path, "adopted") and isinstance(file := next(iter(wanted.get(path, ())), None), File):
            if removing:
                wanted[path] = [as_given_back(root, path, before, file)]
            else:
                originals |= original_in(path, before, file, (line[2] for line in ours.about(path, "file")))
        change = _plan_path(path, before, wanted.get(path, []), ours, roles.get(path, path), removing)
        if change.shared and (path in wanted or change.after != before):
            if path in linked:
                raise Refusal(f"{path}: a hard link to a file that needs to differ from it; replace it with a copy")
            change.other_names = other_names(tree, path)
            linked.update(change.other_names)
        planned.append(change)
    allowed_mode = modes_of_copies(root)
    changes = sorted((one for one in planned if _is_due(root, one, allowed_mode)), key=lambda change: change.path)
    lines = {line for change in planned for line in change.lines} | kept
    return Plan(tree, ours, changes, lines, paths, [path for path in paths if path in wanted], originals)


def _place_of(tree: Tree, artifact: Artifact) -> str:
    path = artifact.path
    real = tree.resolve(path)
    if real != path and real not in EVERY_PLACE:
        link = os.path.normpath(f"{tree.resolve(os.path.dirname(path))}/{os.path.basename(path)}")
        # Whoever wrote the repository made the link, and may have aimed it at a file of this user's.
        if link != real and tree.ignored([link, real]) == {real}:
            raise Refusal(f"{path}: leads to {real}, and git ignores that, so it stays private; delete the link")
    return one_name(tree, real) if isinstance(artifact, Block) else real


def _is_due(root: str, change: Change, allowed_mode: Callable[[tuple[str, ...]], int]) -> bool:
    """Whether to write the file: its content differs, it lost its execute bit, or more can read it than its sources."""
    if change.before != change.after:
        return True
    if change.shared or not change.sources:
        return False
    mode = os.stat(f"{root}/{change.path}").st_mode
    return (change.executable and not mode & 0o100) or bool(mode & 0o044 & ~allowed_mode(change.sources))


def _plan_path(
    path: str, before: bytes | None, outputs: list[Artifact], ours: Ownership, role: str, removing: bool
) -> Change:
    first = outputs[0] if outputs else None
    _require_agreement(outputs)
    if isinstance(first, File) or ours.about(path, "file"):
        file = first if isinstance(first, File) else None
        if removing and ours.about(path, "adopted"):
            return give_back(path, before, file, ours)
        return plan_file(path, before, None if removing else file, ours)
    if isinstance(first, Entry) or ours.about(path, "entry"):
        entries = [entry for entry in outputs if isinstance(entry, Entry) and not removing]
        return plan_entries(path, before, entries, ours, removing)
    block = None if removing else first
    change = plan_block(path, before, block, ours, block.path if block else role)
    if block and block.check and before and change.after != before:
        block.check(path, change.after or b"")
    return change


def _require_agreement(outputs: list[Artifact]) -> None:
    """Outputs for one file must be entries, or else the same output by several names."""
    for other in outputs[1:]:
        first = outputs[0]
        are_entries = isinstance(first, Entry) and isinstance(other, Entry)
        if not are_entries and first != replace(other, path=first.path):
            raise Refusal(f"{other.path} and {first.path} are one file, and need to differ; remove the link")


def _yield_to_imports(root: str, wanted: dict[str, list[Artifact]], ours: Ownership) -> set[Line]:
    """Send each output to the imported file that stands for it, and drop those that a kept file blocks."""
    standing = set()
    for line in ours.of_kind("kept"):
        if os.path.exists(f"{root}/{line[1]}"):
            standing.add(line)
            for path in [path for path in wanted if path == line[2] or path.startswith(f"{line[2]}/")]:
                del wanted[path]
    for _, path, output in ours.of_kind("adopted"):
        if output != path and output in wanted:
            if path in wanted:
                raise Refusal(f"{path}: your imported file, and a new rule has its name; rename the new rule")
            files = [file for file in wanted[output] if isinstance(file, File)]
            wanted[path] = [as_adopted(file, path) for file in files]
            if not (files and is_only_a_placeholder(files[0], path)):
                del wanted[output]
    for path, (first, *_) in list(wanted.items()):
        if isinstance(first, File) and first.is_placeholder and not ours.about(path, "adopted"):
            del wanted[path]
    return standing


def is_only_a_placeholder(file: File, path: str) -> bool:
    """Whether a single rule file becomes a placeholder, since it has no front matter that could switch it off.

    The rule is then written to its usual place as well.
    """
    return path in SINGLE_RULE_FILES and file.would_repeat


def as_adopted(file: File, path: str) -> File:
    """The output as the imported file at `path` holds it.

    The single rule files have no front matter, and the globs in a package's own folder start from that package.
    """
    if is_only_a_placeholder(file, path) and file.alone:
        return replace(
            file,
            content=placeholder(file.source),
            alone=Page(file.alone.decode(), path).body.encode(),
            is_placeholder=True,
        )
    if path in SINGLE_RULE_FILES:
        return replace(file, content=Page(file.content.decode(), path).body.encode())
    if (package := package_of(path)) and file.source.startswith(RULES):
        return replace(file, content=_from(package, file.content), alone=file.alone and _from(package, file.alone))
    return file


def _from(package: str, content: bytes) -> bytes:
    front, line, body = content.partition(b"\n---\n")
    return re.sub(rb'(?<=[ ,"])%b/' % re.escape(package.encode()), b"", front) + line + body


def source_changes(
    tree: Tree, files: Mapping[str, bytes], executable: Iterable[str] = (), originals: Mapping[str, str] = {}
) -> list[Change]:
    """Writes to the layer itself, as `init` and `import` make them. `originals` are what they are copies of."""
    places, programs = {path: tree.resolve(path) for path in files}, set(executable)
    require_checked_out(tree, places.values())
    changes = []
    for path, place in places.items():
        before = read_bytes(f"{tree.root}/{place}", name=path)
        sources = (originals[path],) if path in originals else ()
        changes.append(
            Change(place, before, files[path], executable=path in programs, shared=bool(before), sources=sources)
        )
    return [change for change in changes if change.before != change.after]
