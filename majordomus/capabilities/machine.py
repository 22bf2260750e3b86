"""This person's own machine: their agents, their shell, and whether everything works there."""

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import TYPED, capability
from majordomus.doctor import examine
from majordomus.doctor.commands import Resolver
from majordomus.personal import agents
from majordomus.sessions.caller import this_process
from majordomus.shell.setup import Removal, Shell, remove_shells
from majordomus.views.json_types import Findings


@capability("process", TYPED)
def doctor(place: Place, resolve: Resolver, *, repository_only: bool) -> Findings:
    """Check that the wiring works, and say how to mend what does not."""
    return examine(place.checkout, this_process(place.folder), resolve, repository_only=repository_only)


@capability("files", TYPED)
def shell_setup(place: Place, shell: Shell, completions: str, *, write: bool) -> bool:
    """Install the wrapper and the completions and, with `write`, add the lines that load them if they are missing."""
    shell.install(completions)
    return write and shell.add_to_rc_file()


@capability("files", TYPED)
def shell_remove(place: Place, shells: list[Shell]) -> Removal:
    """Take our lines out of these shells' rc files, and delete the wrapper and the completions."""
    return remove_shells(shells)


@capability("files", TYPED)
def agents_setup(place: Place, action: agents.Action) -> list[agents.AgentPlan]:
    """Show, write or remove our hooks and MCP server in the person's own agent settings."""
    return agents.set_up(action)
