"""What happens when an agent stops for a dialog, or ends its turn."""

from majordomus.lifecycle.hook import Hook
from majordomus.providers.events import Reply


def at_dialog(hook: Hook) -> Reply:
    hook.arrived()
    with hook.space.db:
        hook.seen()
    return Reply()


def at_turn_end(hook: Hook) -> Reply:
    return at_dialog(hook)
