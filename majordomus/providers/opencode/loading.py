"""How OpenCode finds what it loads."""

from majordomus.providers.loading import Choices, Loading, Start, names_in, servers_in, switched_off, within
from majordomus.providers.parts import SHARED_INSTRUCTIONS

_SETTINGS = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")


def _choose(start: Start) -> Choices:
    files = [start.settings(path, comments=True) for path in reversed(start.in_chain(*_SETTINGS))]
    listed = [pattern for pattern in names_in(files, "instructions") if not pattern.startswith(("/", "~"))]
    return Choices(
        [[SHARED_INSTRUCTIONS if start.in_chain(SHARED_INSTRUCTIONS) else "CLAUDE.md"]],
        [[SHARED_INSTRUCTIONS, "CLAUDE.md"]],
        patterns=[within(folder, pattern).removeprefix("./") for pattern in listed for folder in start.chain],
        servers=servers_in(files, "mcp", switched_off(files, "mcp")),
    )


LOADING = Loading(_choose, borrowed_skills=(".claude/skills",))
