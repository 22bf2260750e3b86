"""The stored state: the database, the fault log, the server, the briefing and the evidence."""

import glob
import os
from collections.abc import Iterator

from majordomus.daemon.status import read_server
from majordomus.git.checkout import Checkout
from majordomus.layer.paths import GUARANTEES, shown_path
from majordomus.layer.settings import load_settings
from majordomus.runs.evidence import verdicts
from majordomus.sessions.caller import Caller
from majordomus.sessions.first_briefing import session_in_view
from majordomus.sessions.identifying import session_of
from majordomus.state.damage import SALVAGED, SET_ASIDE
from majordomus.state.database import Database
from majordomus.state.faults import log_path, recent_faults
from majordomus.text import count, listing
from majordomus.views.as_json import first_briefing_json
from majordomus.views.findings import failed, passed, warning
from majordomus.views.git_text import first_briefing_line
from majordomus.views.json_types import Finding
from majordomus.workspace import Workspace, open_workspace


def stored_state(checkout: Checkout, caller: Caller) -> Iterator[Finding]:
    yield _server(checkout.state_dir)
    if faults := recent_faults(checkout.state_dir):
        remedy = f"see {log_path(checkout.state_dir)}, and delete it once mended"
        yield warning("faults", f"{count(len(faults), 'fault')} in the last day, the last: {faults[-1]}; {remedy}")
    Database(checkout.state_dir).verify()
    space = open_workspace(checkout, load_settings(checkout, forgiving=True), read_only=True)
    aside = glob.glob(f"{glob.escape(checkout.state_dir)}/{SET_ASIDE}*[0-9]")
    for path in aside:
        if os.path.basename(path).startswith(SALVAGED):
            remedy = "all that could be read was carried over, so you may delete it"
        else:
            remedy = "try sqlite3's .recover, or delete it"
        yield warning("state", f"a corrupt database was set aside as {path}; {remedy}")
    if not aside:
        yield passed("state", "the database is sound")
    yield _briefing(space, caller)
    yield from _evidence(space)


def _server(state_dir: str) -> Finding:
    state, _ = read_server(state_dir)
    if state in ("stale", "outdated"):
        return warning("server", f"{state}; run `majordomus serve stop`, and the next agent starts this release's")
    return passed("server", "absent; the next agent starts it" if state == "absent" else state)


def _briefing(space: Workspace, caller: Caller) -> Finding:
    briefing = first_briefing_json(space, session_in_view(space, session_of(space, caller)))
    line = first_briefing_line(briefing)
    if briefing["label"] == "unknown":
        return failed("briefing", f"{line}; its writer broke, so report that, and start a new session")
    if briefing["label"] in (None, "exact", "advanced"):
        return passed("briefing", line)
    return warning("briefing", f"{line}; `majordomus context` gives a current one")


def _evidence(space: Workspace) -> Iterator[Finding]:
    proofs = verdicts(space)
    for proof in proofs:
        if proof.missing:
            is_rule = proof.promise.id.startswith("rule:")
            source = proof.promise.files[0] if is_rule else shown_path(space.root, GUARANTEES)
            yield failed("evidence", f"{proof.promise.id} is dangling: {listing(proof.missing)} is gone; mend {source}")
    if failing := [proof.promise.id for proof in proofs if proof.verdict == "failing"]:
        yield warning("evidence", f"failing: {listing(failing)}; mend it, then run `majordomus evidence record`")
    elif proofs and not any(proof.missing for proof in proofs):
        proven = sum(proof.verdict == "proven" for proof in proofs)
        yield passed("evidence", f"{proven} of {count(len(proofs), 'guarantee')} proven for this tree, none dangling")
