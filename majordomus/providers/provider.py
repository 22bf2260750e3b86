"""What a provider is: a name, and the parts that it has. `parts.py` defines those."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from majordomus.providers.loading import PLAIN, Loading
from majordomus.providers.parts import Commands, Hooks, Instructions, Rules, Servers, Skills, UserWiring, Wrapper


class Switches(Protocol):
    """One person's settings. Each answer names the cause and the remedy; settings that make no sense are a Refusal."""

    def hooks_obstacle(self) -> str | None:
        """The setting that turns our hooks off."""

    def server_obstacle(self) -> str | None:
        """The setting that turns our MCP server off."""

    def trust_gap(self) -> str | None:
        """Why this checkout's hooks would not run yet."""


class Provider(NamedTuple):
    id: str
    title: str
    program: str
    signs: tuple[str, ...]  # Files that show that a repository uses it.
    instructions: Instructions
    skills: tuple[str, ...]  # Its own folders of skills. We write to the first, where no other suits better.
    servers: Servers
    loading: Loading = PLAIN
    skill_form: Skills = Skills()
    rules: Rules | None = None
    commands: Commands | None = None
    hooks: Hooks | None = None
    wrapper: Wrapper | None = None
    switches: Callable[[str, str], Switches] | None = None  # Given this checkout's root and the main checkout's.
    # Given a function from our event to the POSIX shell that runs its user-level shim.
    user_wiring: Callable[[Callable[[str], str]], UserWiring] | None = None
    json_dialect: str = "json"  # Of its JSON files, as `jsonc` names them.
