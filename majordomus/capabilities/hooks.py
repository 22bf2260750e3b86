"""What an agent's hooks report."""

from majordomus.git.changes import Status
from majordomus.git.checkout import Checkout
from majordomus.layer.settings import load_settings
from majordomus.lifecycle.events import Lifecycle
from majordomus.providers import Agent
from majordomus.providers.events import Event, Origin, Reply
from majordomus.state.faults import log_fault
from majordomus.workspace import Workspace


def session_event(
    checkout: Checkout, agent: Agent, event: Event, origin: Origin, *, call_id: str, patience: float, strayed: bool
) -> Reply:
    """Record a session's event. One that is sent again with the same `call_id` counts once, and gets the same reply."""
    status = Status(checkout.root) if event.kind == "start" and not strayed else None
    settings = load_settings(checkout, forgiving=True)
    if settings.problem and event.kind == "start":
        log_fault(checkout.state_dir, f"{agent.id} start hook", settings.problem)
    space = Workspace(checkout, settings, patience)
    try:
        life = Lifecycle(space, agent, event.session, origin, call_id)
        if strayed and not life.known:
            return Reply()
        if event.kind == "start":
            return Reply(life.start(status, again=event.is_resumed))
        if event.kind == "prompt":
            return Reply(life.prompt())
        if event.kind in ("compact", "end"):
            life.compact() if event.kind == "compact" else life.end()
            return Reply()
        text, denies = (life.after_edit(), False) if event.kind == "edited" else life.before_edit(list(event.edits))
        return Reply(text and f"majordomus: {text}", denies)
    finally:
        space.db.close()
