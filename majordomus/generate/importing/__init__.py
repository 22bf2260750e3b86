"""`import`: copy what a repository already has into the layer, and take over what the layer then holds."""

import itertools
import os
from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.artifacts import Artifact, File
from majordomus.generate.digests import fingerprint
from majordomus.generate.importing.again.edits import Edit
from majordomus.generate.importing.again.sources import take_back
from majordomus.generate.importing.commands import import_commands
from majordomus.generate.importing.intake import Intake, Report
from majordomus.generate.importing.load_change import LoadChange, load_changes
from majordomus.generate.importing.mcp_servers import import_servers
from majordomus.generate.importing.rules import import_rules
from majordomus.generate.importing.skills import import_skills
from majordomus.generate.merge.change import Change
from majordomus.generate.operations import plan_outputs
from majordomus.generate.outcome import Outcome, carry_out
from majordomus.generate.outputs import later_outputs, settled_outputs
from majordomus.generate.ownership import load_ownership
from majordomus.generate.plan import as_adopted, source_changes
from majordomus.generate.rendering import Renderer
from majordomus.git.checkout import Checkout
from majordomus.layer.contents import load_layer
from majordomus.layer.paths import LAYER
from majordomus.layer.reader import Reader
from majordomus.layer.rules import check_rules
from majordomus.state.folder import FolderLock


class Imported(NamedTuple):
    reports: list[Report]
    outcome: Outcome
    loads: list[LoadChange]


def import_existing(checkout: Checkout, *, dry_run: bool) -> Imported:
    root = checkout.root
    with FolderLock(root):
        reader = Reader(root)
        if reader.is_local:
            cause = "a local layer generates no files, so there is nothing to import for"
            raise Refusal(f"{reader.shown(LAYER)}/: {cause}; move it into the repository first, with `majordomus init`")
        ours = load_ownership(reader)
        intake = Intake(reader, load_layer(reader), ours)
        taken_back = take_back(intake)
        for step in (import_rules, import_commands, import_skills, import_servers):
            step(intake)
        check_rules(intake.layer.rules)
        layer, renderer = intake.layer, Renderer(reader)
        settled = list(settled_outputs(reader, layer, renderer, ours))
        _take_over(intake, taken_back.edits, [*settled, *later_outputs(reader, layer, Renderer(reader), ours)])
        reader.admit(intake.files)  # A rule whose place in the layer git ignores would reach nobody else.
        ours.take_over(intake.lines)
        artifacts = itertools.chain(settled, later_outputs(reader, layer, renderer, ours))
        plan = plan_outputs(reader, layer, ours, renderer, artifacts)
        plan.changes = source_changes(reader.tree, intake.files, intake.executable, intake.origins) + plan.changes
        for source in sorted(taken_back.deleted_sources - intake.files.keys()):
            plan.changes.insert(0, Change(reader.tree.resolve(source), reader.content(source), None))
        for change in plan.changes:
            change.sources = tuple(intake.origins.get(source, source) for source in change.sources)
        plan.refuse_conflicts()
        loads = load_changes(intake, plan)
        if dry_run:
            return Imported(intake.reports, Outcome([(change.action, change.path) for change in plan.changes]), loads)
        return Imported(intake.reports, carry_out(checkout, plan), loads)


def _take_over(intake: Intake, edits: list[Edit], artifacts: list[Artifact]) -> None:
    """Record the imported files as ours. Each keeps its bytes until its source in the layer changes."""
    real_place = intake.reader.tree.resolve
    wanted = {real_place(one.path): one for one in artifacts if isinstance(one, File)}
    taken = {line[2] for line in intake.ours.of_kind("adopted")}
    # Where two originals stand for one output, the one that has its name goes first.
    for path, output in sorted(intake.carried, key=lambda pair: pair[0] != real_place(pair[1])):
        output = real_place(output)
        if (file := wanted.get(output)) and output not in taken:
            taken.add(output)
            content = read_bytes(f"{intake.root}/{path}") or b""
            source = b"" if file.would_repeat else as_adopted(file, path).content
            intake.lines |= {("file", path, fingerprint(content, source, path)), ("adopted", path, output)}
    for edit in edits:
        # Any other edited file is written anew, in the form that we give it.
        file = wanted.get(output := real_place(edit.output.path))
        source = as_adopted(file, edit.path).content if file and edit.is_adopted and not file.would_repeat else b""
        intake.lines.add(("file", edit.path, fingerprint(edit.found, source, edit.path)))
        if edit.is_adopted:
            intake.lines.add(("adopted", edit.path, output))
    for path in intake.left:
        real = real_place(path)
        blocks = real in wanted or (os.path.isdir(f"{intake.root}/{real}") and f"{real}/SKILL.md" in wanted)
        if blocks and real not in taken:
            intake.lines.add(("kept", real, real))
