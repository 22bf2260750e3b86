"""`generate` and `remove`."""

import os

from msgspec import Struct

from majordomus.files import read_bytes
from majordomus.generate.apply import apply
from majordomus.generate.artifacts import MARKER
from majordomus.generate.blocks import USUAL_PLACES
from majordomus.generate.history import note_written, record_with_history
from majordomus.generate.outputs import outputs
from majordomus.generate.plan import Plan, make_plan, source_changes
from majordomus.generate.record import Record, load_record
from majordomus.generate.templates import Renderer
from majordomus.git.checkout import Checkout
from majordomus.layer.contents import Layer, load_layer
from majordomus.layer.paths import POLICY_SCHEMA, RECORD, confined, require_layer
from majordomus.resources import SHARE
from majordomus.state.folder import FolderLock


class Outcome(Struct):
    """`changes` are (action, path); `private` are those of them that git ignores, where that matters."""

    changes: list[tuple[str, str]]
    private: set[str] = set()
    diff: str = ""
    copies: str | None = None
    notes: list[str] = []
    importable: list[str] = []


def plan_for(root: str, layer: Layer, record: Record | None = None) -> Plan:
    renderer = Renderer(root)
    plan = make_plan(root, outputs(root, layer, renderer), record or record_with_history(root))
    renderer.remember()
    if os.path.exists(f"{root}/{POLICY_SCHEMA}"):
        plan.changes += source_changes(root, {POLICY_SCHEMA: policy_schema(root)})
    return plan


def wired_files(root: str) -> list[str]:
    """Every file that may hold something of ours."""
    return sorted({*USUAL_PLACES, *(line[1] for line in load_record(root).of_kind("file", "block", "entry"))})


def policy_schema(root: str) -> bytes:
    shipped = read_bytes(f"{SHARE}/policy.schema.json") or b""
    present = read_bytes(f"{root}/{POLICY_SCHEMA}") or b""
    return present if b"".join(present.split()) == b"".join(shipped.split()) else shipped


def check(root: str, layer: Layer | None = None, *, with_diff: bool = False, force: bool = False) -> Outcome:
    plan = plan_for(root, layer or load_layer(root))
    if not force:
        plan.refuse_conflicts()
    return Outcome(plan.stale(), diff=plan.diff() if with_diff else "")


def generate(checkout: Checkout, *, force: bool = False) -> Outcome:
    with FolderLock(checkout.root):
        return carry_out(checkout, plan_for(checkout.root, load_layer(checkout.root)), force)


def remove(checkout: Checkout, *, force: bool = False) -> Outcome:
    root = checkout.root
    require_layer(root)
    with FolderLock(root):
        record = record_with_history(root)
        # The layer may be broken, and is needed only to give rewritten imports their content back.
        adopted = [read_bytes(f"{root}/{confined(root, line[1])}") or b"" for line in record.of_kind("adopted")]
        needs_layer = any(MARKER.encode() in content for content in adopted)
        artifacts = outputs(root, load_layer(root), Renderer(root)) if needs_layer else ()
        return carry_out(checkout, make_plan(root, artifacts, record, removing=True), force)


def carry_out(checkout: Checkout, plan: Plan, force: bool = False) -> Outcome:
    if not force:
        plan.refuse_conflicts()
    outcome = Outcome([(change.action, change.path) for change in plan.changes])
    if plan.old_lines != plan.new_lines:
        had_record = os.path.exists(f"{plan.root}/{RECORD}")
        outcome.changes.append(("delete" if not plan.new_lines else "update" if had_record else "create", RECORD))
    outcome.copies = apply(plan, checkout.state_dir)
    note_written(checkout.state_dir, plan.earlier, plan.new_lines)
    return outcome
