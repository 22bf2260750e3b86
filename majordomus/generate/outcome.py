"""Carrying a plan out, and what came of it."""

import os

from msgspec import Struct

from majordomus.generate.apply import apply
from majordomus.generate.originals import keep_originals
from majordomus.generate.plan import Plan
from majordomus.git.checkout import Checkout
from majordomus.layer.paths import RECORD


class Outcome(Struct):
    """`changes` are (action, path); `private` are those of them that git ignores, where that matters."""

    changes: list[tuple[str, str]]
    private: set[str] = set()
    diff: str = ""
    copies: str | None = None
    notes: list[str] = []
    importable: list[str] = []


def carry_out(checkout: Checkout, plan: Plan, force: bool = False) -> Outcome:
    if not force:
        plan.refuse_conflicts()
    outcome = Outcome([(change.action, change.path) for change in plan.changes])
    if plan.old_lines != plan.new_lines or plan.raises_format:
        had_record = os.path.exists(f"{plan.root}/{RECORD}")
        outcome.changes.append(("delete" if not plan.new_lines else "update" if had_record else "create", RECORD))
    keep_originals(checkout.state_dir, plan.originals)
    outcome.copies = apply(plan, checkout.state_dir)
    plan.ours.save(plan.new_lines)
    return outcome
