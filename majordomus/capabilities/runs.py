"""Starting, watching and cancelling runs."""

from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import ROUTE, TYPED, capability
from majordomus.errors import Refusal, suggestion
from majordomus.notes.authored import author
from majordomus.runs import records
from majordomus.runs.cancelling import cancel
from majordomus.views.json_types import Run, RunOutput, Runs
from majordomus.views.run_json import output_json, run_json


@capability("run", TYPED)
def run_start(call: Call, name: str, to_stdout: bool = True) -> Run:
    """Run one of the policy's commands."""
    from majordomus.runs import runner  # It loads `subprocess`, which watching does not need.

    space = call.with_sound_policy()
    if name not in (commands := space.settings.commands):
        raise Refusal(f"the policy's `commands` has no '{name}'; {suggestion(name, commands)}")
    caller = author(call.session)
    return run_json(runner.run(space, name, commands[name], purpose="run", author=caller, to_stdout=to_stdout))


@capability("read", ROUTE)
def run_list(call: Call, limit: int = 20) -> Runs:
    """The latest runs in all checkouts, newest first, and any that are still running."""
    return {"runs": [run_json(run) for run in records.latest(call.space.db, limit)]}


@capability("read", ROUTE)
def run_show(
    call: Call,
    id: int,
    offset: Annotated[int, "An earlier answer's next_offset"] = 0,
    redraws: Annotated[bool, "Keep the carriage returns with which a line is drawn again"] = False,
) -> RunOutput:
    """One run, with its output as plain text."""
    return output_json(call.space.db, id, offset, redraws=redraws)


@capability("state", ROUTE)
def run_cancel(call: Call, id: int) -> Run:
    """Ask a run's caller to end it, with every process in its group. Over HTTP it may come back still running."""
    return run_json(cancel(call.space.db, id, waits=call.door == "cli"))
