"""What an agent's hooks report."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import capability
from majordomus.layer.settings import load_settings
from majordomus.lifecycle.events import handle
from majordomus.lifecycle.hook import Hook
from majordomus.providers import Agent
from majordomus.providers.events import Event, Origin, Reply
from majordomus.state.database import CorruptState
from majordomus.state.faults import log_fault
from majordomus.workspace import open_workspace


@capability("state", ("hook",))
def session_event(
    place: Place, agent: Agent, event: Event, origin: Origin, *, call_id: str, patience: float, strayed: bool
) -> Reply:
    """Record a session's event, and say what the model is to be told."""
    settings = load_settings(place.checkout, forgiving=True)
    if settings.problem and event.kind == "start":
        log_fault(place.checkout.state_dir, f"{agent.id} start hook", settings.problem)
    hook = Hook(
        open_workspace(place.checkout, settings, read_only=False, patience=patience), agent, event, origin, call_id
    )
    try:
        return Reply() if strayed and not hook.known() else handle(hook)
    except CorruptState:
        return handle(hook)  # It has been repaired, and nobody is there to run a hook a second time.
    finally:
        hook.space.db.close()
