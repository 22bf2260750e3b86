"""`generate`, and checking what it would change."""

import os
from collections.abc import Iterable
from contextlib import suppress

from majordomus.files import read_bytes
from majordomus.generate.artifacts import Artifact
from majordomus.generate.gitignore import keep_record_tracked, require_nothing_shared
from majordomus.generate.outcome import Outcome, carry_out
from majordomus.generate.outputs import outputs
from majordomus.generate.outside_changes import offer_import, refuse_to_bring_back
from majordomus.generate.ownership import Ownership, load_ownership
from majordomus.generate.places import BLOCK_FILES
from majordomus.generate.plan import Plan, make_plan, source_changes
from majordomus.generate.record import kept_file
from majordomus.generate.rendering import Renderer
from majordomus.git.checkout import Checkout
from majordomus.layer.contents import Layer, load_layer
from majordomus.layer.paths import LAYER, MANIFEST, POLICY, POLICY_SCHEMA, PROMPTS, RECORD, RULES
from majordomus.layer.reader import Reader
from majordomus.resources import SHARE
from majordomus.state.folder import FolderLock


def plan_for(reader: Reader, layer: Layer, ours: Ownership) -> Plan:
    renderer = Renderer(reader)
    return plan_outputs(reader, layer, ours, renderer, outputs(reader, layer, renderer, ours))


def plan_outputs(
    reader: Reader, layer: Layer, ours: Ownership, renderer: Renderer, artifacts: Iterable[Artifact]
) -> Plan:
    plan = make_plan(reader.tree, artifacts, ours)
    renderer.finish()
    offer_import(plan, layer)
    if reader.is_personal:
        require_nothing_shared(reader.tree, plan.outputs)
    else:
        plan.changes += source_changes(reader.tree, keep_record_tracked(reader.tree))
    if os.path.lexists(f"{reader.root}/{POLICY_SCHEMA}"):
        plan.changes += source_changes(reader.tree, {POLICY_SCHEMA: policy_schema(reader)})
    return plan


def wired_files(root: str) -> list[str]:
    """Every file that may hold something of ours."""
    if (reader := Reader(root)).is_local:
        return []
    return sorted({*BLOCK_FILES, *(line[1] for line in load_ownership(reader).of_kind("file", "block", "entry"))})


def shipped_schema() -> bytes:
    return read_bytes(f"{SHARE}/policy.schema.json") or b""


def policy_schema(reader: Reader) -> bytes:
    """The shipped one, unless a formatter's copy of it is there, or another tool's file of that name."""
    shipped = shipped_schema()
    present = read_bytes(f"{reader.root}/{kept_file(reader.tree, POLICY_SCHEMA)}")
    if not present:
        return shipped
    is_due = b"Majordomus" in present and b"".join(present.split()) != b"".join(shipped.split())
    return shipped if is_due else present


def check(reader: Reader, layer: Layer | None = None, *, with_diff: bool = False, force: bool = False) -> Outcome:
    if reader.is_local:
        return _validate_local(reader)
    ours = load_ownership(reader)
    plan = plan_for(reader, layer or load_layer(reader), ours)
    if not force:
        plan.refuse_conflicts()
        refuse_to_bring_back(plan)
    return Outcome(plan.stale(), diff=plan.diff() if with_diff else "")


def generate(checkout: Checkout, *, force: bool = False) -> Outcome:
    with FolderLock(checkout.root):
        reader = Reader(checkout.root)
        if reader.is_local:
            return _validate_local(reader)
        ours = load_ownership(reader)
        # Five later checks each ask whether some of these are ignored. The tree keeps this one call's answer.
        sources = _paths_in(checkout.root, ours.places.real(RULES, PROMPTS))
        reader.tree.ignored([*ours.places.real(MANIFEST, POLICY, RECORD), *sources])
        plan = plan_for(reader, load_layer(reader), ours)
        if not force:
            refuse_to_bring_back(plan)
        return carry_out(checkout, plan, force)


def _validate_local(reader: Reader) -> Outcome:
    load_layer(reader)
    return Outcome([], notes=[f"The local layer in {reader.shown(LAYER)}/ is valid. It needs no generated file."])


def _paths_in(root: str, folders: Iterable[str]) -> list[str]:
    paths = []
    for folder in folders:
        with suppress(OSError):  # Whoever reads the folder says what is wrong with it.
            paths += [f"{folder}/{name}" for name in os.listdir(f"{root}/{folder}") if name.endswith(".md")]
    return paths
