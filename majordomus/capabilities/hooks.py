"""What an agent's hooks report."""

from collections.abc import Callable

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import capability
from majordomus.layer.settings import load_settings
from majordomus.lifecycle import open_calls
from majordomus.lifecycle.events import handle
from majordomus.lifecycle.hook import Hook
from majordomus.lifecycle.sweeping import catch_up_on_commands
from majordomus.providers import Agent
from majordomus.providers.events import Event, Origin, Reply
from majordomus.sessions import twins
from majordomus.state.database import CorruptState
from majordomus.state.faults import log_fault
from majordomus.workspace import open_workspace

_LOOKING_SECONDS = 120


@capability("state", ("hook",))
def session_event(
    place: Place,
    agent: Agent,
    event: Event,
    origin: Origin,
    *,
    call_id: str,
    wired_for: str,  # The provider whose hook has run, which may not be the agent's own.
    patience: float,
    strayed: bool,
    look_later: Callable[[Place], None],
) -> Reply:
    """Record a session's event, and say what the model is to be told."""
    settings = load_settings(place.checkout, forgiving=True)
    if origin.is_user_level and not settings.providers.get(agent.id, {}).get("hooks", True):
        return Reply()
    wiring = f"{wired_for} {'user' if origin.is_user_level else 'repository'}"
    if twins.is_twin(place.checkout.state_dir, agent.id, event, wiring, call_id):
        return Reply()
    if settings.problem and event.kind == "start":
        log_fault(place.checkout.state_dir, f"{agent.id} start hook", settings.problem)
    hook = Hook(
        open_workspace(place.checkout, settings, read_only=False, patience=patience), agent, event, origin, call_id
    )
    try:
        if strayed and not hook.known():
            return Reply()
        reply = handle(hook)
        if open_calls.leaves_a_look(hook):
            look_later(place)
        return reply
    except CorruptState:
        return handle(hook)  # It has been repaired, and nobody is there to run a hook a second time.
    finally:
        hook.space.db.close()


@capability("state", ("hook",))
def look_after_commands(place: Place) -> list[Exception]:
    """Add the files that agents' commands have changed to their edits, and say what failed."""
    space = open_workspace(place.checkout, load_settings(place.checkout, forgiving=True), read_only=False)
    try:
        return catch_up_on_commands(space, _LOOKING_SECONDS)
    finally:
        space.db.close()
