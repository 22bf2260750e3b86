"""Which of Copilot's sessions a subagent's subagent belongs to."""

import os

from majordomus.providers.copilot.sessions import session_of_subagent
from majordomus.providers.events import Origin


def session_folder(home, name, pid):
    (folder := home / ".copilot/session-state" / name).mkdir(parents=True)
    (folder / f"inuse.{pid}.lock").write_text(f"{pid}\n")
    return folder


def test_the_process_tells_before_any_transcript_does_unless_it_has_several_sessions(home):
    origin = Origin(os.getpid(), str(home), {"HOME": str(home)})
    session_folder(home, "anothers", 1)
    session_folder(home, "first", os.getpid())
    assert session_of_subagent("helper", origin) == "first"

    second = session_folder(home, "second", os.getpid())
    assert session_of_subagent("helper", origin) == ""
    (second / "events.jsonl").write_text('{"type":"subagent.started","agentId":"helper"}\n')
    assert session_of_subagent("helper", origin) == "second"
