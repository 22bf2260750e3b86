"""With a local layer, hooks give the model what an instruction file would."""

import os

from majordomus.errors import Refusal
from majordomus.files import signature
from majordomus.git.checkout import Checkout
from majordomus.layer.paths import POLICY, RULES, is_local
from majordomus.lifecycle.hook import Hook
from majordomus.messages import notices
from majordomus.messages.notices import Notice
from majordomus.sessions.records import Session
from majordomus.state.cache import read_cache, write_cache
from majordomus.text import quoted

_LONGEST_PART = 9_000  # Every agent takes this much from one hook.


def owe_instructions(hook: Hook, session: Session, *, again: bool = False) -> None:
    """Queue the instructions, for this reply if there is room and else the next. A resumed session has them."""
    db = hook.space.db

    def subject(number: int) -> str:
        return notices.subject_for(hook.event.subagent, f"instructions {number}")

    if is_local(hook.space.root) and (again or not notices.was_given(db, session.id, subject(0))):
        parts = _parts(hook.space.checkout, hook.agent.id)
        with db:  # Another hook of this session may have been quicker.
            if again or not notices.was_given(db, session.id, subject(0)):
                for number, part in enumerate(parts):
                    notices.give(db, Notice(session.id, subject(number), part))


def _parts(checkout: Checkout, provider: str) -> list[str]:
    name, basis = f"instructions-{provider}", _signatures(checkout.common_dir)
    if (cached := read_cache(checkout, name)) and cached["basis"] == basis:
        return list(cached["parts"])
    from majordomus.generate.outputs.local_instructions import local_instructions  # The parsers, and Jinja2.

    try:
        parts = local_instructions(checkout.root, provider, _LONGEST_PART)
    except Refusal as problem:
        return [
            f"majordomus: your user's rules for this repository cannot be read; tell them: {quoted(str(problem), 400)}"
        ]
    write_cache(checkout, name, {"basis": basis, "parts": parts})
    return parts


def _signatures(home: str) -> dict[str, str]:
    found = os.walk(f"{home}/{RULES}")
    paths = [f"{home}/{POLICY}", *(f"{folder}/{name}" for folder, _, names in found for name in names)]
    return {path: signature(os.path.realpath(path) if os.path.islink(path) else path) for path in paths}
