"""This person's own agent settings."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.personal import agents


@capability("files", TYPED)
def agents_setup(place: Place, action: agents.Action) -> list[agents.AgentPlan]:
    """Show, write or remove our hooks and MCP server in the person's own agent settings."""
    return agents.set_up(action)
