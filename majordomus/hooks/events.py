"""From a provider's event to the work that it calls for, and back to that provider's form of reply."""

from __future__ import annotations

from majordomus.layer.settings import load_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from majordomus.git.checkout import Checkout
    from majordomus.providers.agent import Agent, Payload


def handle(
    checkout: Checkout, agent: Agent, event: str, payload: Payload, patience: float, *, strayed: bool
) -> dict[str, object] | None:
    status = None
    if event == "start" and not strayed:
        from majordomus.git.changes import Status

        status = Status(checkout.root)  # It runs while the rest is imported.
    from majordomus.lifecycle.events import Lifecycle
    from majordomus.workspace import Workspace

    settings = load_settings(checkout, forgiving=True)
    if settings.problem and event == "start":
        from majordomus.state.faults import log_fault

        log_fault(checkout.state_dir, f"{agent.id} start hook", settings.problem)
    life = Lifecycle(Workspace(checkout, settings, patience), agent, payload["session_id"])
    if strayed and not life.known:
        return None
    text = ""
    if event == "start":
        text = life.start(status, again=payload.get("source") in ("resume", "compact"))
    elif event == "prompt":
        text = life.prompt()
    elif event == "compact":
        life.compact()
    elif event == "end":
        life.end()
    elif agent.edit_is_done(payload):
        text = life.after_edit()
    else:
        text, denied = life.before_edit(agent.edits(payload))
        if denied:
            return agent.denial_reply(f"majordomus: {text}")
    return agent.context_reply(event, text if event != "edit" else f"majordomus: {text}") if text else None
