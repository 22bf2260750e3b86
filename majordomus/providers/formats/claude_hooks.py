"""Hooks as Claude Code defines them in its settings. Codex and Gemini CLI have taken the format over."""

import os
import shlex
from collections.abc import Callable, Sequence

from majordomus.providers.formats.claude_payloads import Definition
from majordomus.providers.parts import Hooks, Setting, shim_name


def grouped_hooks(
    file: str, definitions: Sequence[Definition], command: Callable[[str], str], root_variable: str | None = None
) -> Hooks:
    """`command` turns a shim's path into shell that runs it. The shims go in `hooks/`, beside `file`."""
    folder = f"{os.path.dirname(file)}/hooks"
    commands = {event: command(f"{folder}/{shim_name(event)}") for event, *_ in definitions}
    return Hooks(
        folder, commands, root_variable, grouped_settings(file, definitions, commands.__getitem__), group_key="hooks"
    )


def grouped_settings(
    file: str, definitions: Sequence[Definition], command: Callable[[str], str]
) -> tuple[Setting, ...]:
    """`command` gives the shell for one of our events."""
    settings = []
    for event, name, matcher, timeout in definitions:
        group = {"hooks": [{"type": "command", "command": command(event), "timeout": timeout}]}
        entry = {"matcher": matcher, **group} if matcher else group
        settings.append(Setting(file, ("hooks", name), entry, shim_name(event)))
    return tuple(settings)


def shim_from_root(folder: str, shim: str) -> str:
    """POSIX shell that climbs from `folder` to its checkout's root, and starts no process to do so."""
    return (
        f"cd -P {folder} || exit 0; "
        'until [ -e .git ] || [ "$PWD" = / ]; do cd .. || exit 0; done; '
        f"[ ! -r {shim} ] || . ./{shim}"
    )


def in_sh(script: str) -> str:
    """For an agent whose shell may not be POSIX: Codex uses the user's own, and Cursor's docs name none."""
    return f"sh -c {shlex.quote(script)}"
