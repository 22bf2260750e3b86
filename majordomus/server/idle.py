"""What `mcp --anywhere` answers outside a supervised checkout: nothing that a model would be offered."""

from collections.abc import Callable
from typing import Any

from majordomus.providers import AGENTS

NOT_SUPERVISED = "Majordomus does not supervise this folder."
_USUAL_VERSION = "2025-06-18"
_LISTS = {
    "tools/list": "tools",
    "prompts/list": "prompts",
    "resources/list": "resources",
    "resources/templates/list": "resourceTemplates",
}
# A prompt is listed only to the person, so it satisfies an agent that minds an empty server at no cost in tokens.
_PROMPT = {"name": "majordomus", "description": NOT_SUPERVISED}


def idle_result(method: str, version: str, client: str, shipped: Callable[[str], Any]) -> dict[str, Any] | None:
    """None for an unknown method. `shipped` gives a real server's answer, whose form depends on the version."""
    has_prompt = any(agent.manners.minds_an_empty_server and agent.program in client for agent in AGENTS.values())
    if method in _LISTS:
        form = {key: value for key, value in (shipped(f"tools/list {version}") or {}).items() if key != "tools"}
        return {**form, _LISTS[method]: [_PROMPT] if has_prompt and method == "prompts/list" else []}
    if method == "prompts/get" and has_prompt:
        return {"messages": [{"role": "user", "content": {"type": "text", "text": NOT_SUPERVISED}}]}
    if opening := shipped(f"{method} {version}") or shipped(f"{method} {_USUAL_VERSION}"):
        del opening["instructions"]
        return {**opening, "capabilities": {"prompts": {}} if has_prompt else {}}
    return {} if method == "ping" else None
