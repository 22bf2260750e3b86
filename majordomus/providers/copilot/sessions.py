"""Where Copilot CLI keeps its sessions: a folder for each, with the transcript that its subagents write to as well."""

import os
from collections.abc import Mapping
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.providers.agent import calling_process
from majordomus.providers.events import Origin

_MOST_AT_WORK = 20


def own_folder(variables: Mapping[str, str]) -> str:
    return variables.get("COPILOT_HOME") or f"{variables.get('HOME') or os.path.expanduser('~')}/.copilot"


def transcript_of(session: str, variables: Mapping[str, str]) -> str:
    return f"{_sessions_folder(variables)}/{os.path.basename(session)}/events.jsonl"


def session_of_subagent(parent: str, origin: Origin) -> str:
    """'' if none is found. The parent may be a subagent itself, and then no payload names the session."""
    if os.path.isdir(os.path.dirname(transcript_of(parent, origin.variables))):
        return parent
    import glob  # Few subagents start one of their own, and the other hooks do without these.

    from majordomus.providers.formats.json_lines import newest_first

    folders = f"{glob.escape(_sessions_folder(origin.variables))}/*"
    # A transcript is written up to a second late, so it decides only where the process has several sessions.
    if (process := calling_process(origin)) and len(locks := glob.glob(f"{folders}/inuse.{process.pid}.lock")) == 1:
        return os.path.basename(os.path.dirname(locks[0]))
    with suppress(OSError, Refusal):
        transcripts = glob.glob(f"{folders}/events.jsonl")
        for path in sorted(transcripts, key=os.path.getmtime, reverse=True)[:_MOST_AT_WORK]:
            lines = newest_first(path, f'"agentId":"{parent}"'.encode(errors="replace"))
            if any(line.get("agentId") == parent for line in lines):
                return os.path.basename(os.path.dirname(path))
    return ""


def _sessions_folder(variables: Mapping[str, str]) -> str:
    return f"{own_folder(variables)}/session-state"
