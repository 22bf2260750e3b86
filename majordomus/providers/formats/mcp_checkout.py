"""The checkout's path in a server's definition, for the agents that have no name for it."""

import shlex

from majordomus.errors import Refusal
from majordomus.providers.parts import CHECKOUT, Server

_FIND = '"$(git rev-parse --show-toplevel)"'
_MOST_PARAMETERS = 9  # The tenth needs braces, and an agent would take those for a reference.


def finding_checkout(server: Server) -> Server:
    """Agents start a server in the folder where they were started, so `sh` asks git for the root."""
    if any(CHECKOUT in text for text in (server.get("url", ""), *server.get("headers", {}).values())):
        raise Refusal(f"only an editor has a form for {CHECKOUT} in a URL or a header")
    words, env = [server.get("command", ""), *server.get("args", [])], server.get("env", {})
    computed = {name: value for name, value in env.items() if CHECKOUT in value}
    if not computed and not any(CHECKOUT in word for word in words):
        return server
    parameters: list[str] = []

    def quoted(text: str) -> str:
        if "$" not in text:
            return shlex.quote(text) if text else ""
        parameters.append(text)  # The agent expands references, and a value must not become part of the script.
        return f'"${len(parameters)}"'

    def shell_word(text: str) -> str:
        return _FIND.join(map(quoted, text.split(CHECKOUT))) or "''"

    assignments = [f"{name}={shell_word(value)}" for name, value in computed.items()]
    script = " ".join([*assignments, "exec", *map(shell_word, words)])
    if len(parameters) > _MOST_PARAMETERS:
        raise Refusal(f"only an editor has a form for {CHECKOUT} beside more than {_MOST_PARAMETERS} references")
    started = {"command": "sh", "args": ["-c", script, "sh", *parameters]}
    plain = {name: value for name, value in env.items() if name not in computed}
    return {**started, "env": plain} if plain else started
