"""What happens when a session's subagent starts and stops."""

from majordomus.lifecycle.hook import Hook
from majordomus.providers.events import Reply


def at_subagent_start(hook: Hook) -> Reply:
    return Reply()


def at_subagent_end(hook: Hook) -> Reply:
    return Reply()
