"""The pages of the plan."""

from typing import Any, get_args

from fastapi import Request
from fastapi.responses import HTMLResponse

from majordomus.capabilities.call import Call
from majordomus.errors import Refusal
from majordomus.owed.listing import by_state
from majordomus.server.pages import Pages
from majordomus.state.browsing import Paging
from majordomus.tasks import records as tasks
from majordomus.tasks.cycles import cycle_among
from majordomus.tasks.landings import MOST_WATCHED
from majordomus.tasks.plan import Plan, State
from majordomus.views.task_cautions import about_cycle
from majordomus.views.task_graph import task_graph
from majordomus.views.task_json import task_json
from majordomus.views.task_story import task_story

_OPEN_ON_A_PAGE, _CLOSED_ON_A_PAGE = 150, 50
_OUTCOMES = {"landed": "completed", "dropped": "abandoned"}


def add(pages: Pages) -> None:
    @pages.page("/cockpit/plan", "Plan")
    async def plan(request: Request, state: str = "", page: int = 1) -> HTMLResponse:
        """The tasks by state, and what waits for what."""
        return await pages.show(request, "plan", "Plan", lambda call: _overview(call, state, page))

    @pages.page("/cockpit/plan/{number:int}")
    async def task(request: Request, number: int, whole: bool = False) -> HTMLResponse:
        def read(call: Call) -> dict[str, Any]:
            call.prepare(writes=False)
            return task_story(Plan(call.space), tasks.by_id(call.space.db, number), whole=whole)

        return await pages.show(request, "task", f"Task {number}", read)


def _overview(call: Call, state: str, number: int) -> dict[str, Any]:
    if state and state not in get_args(State):
        raise Refusal(f"a task has no such state; use one of {', '.join(get_args(State))}")
    call.prepare(writes=False)
    plan, db = Plan(call.space), call.space.db
    unlanded = by_state(plan)
    everything = [task for found in unlanded.values() for task in found]
    done = [task.id for task in unlanded["done"]]
    counts = {name: len(found) for name, found in unlanded.items()}
    counts |= {name: tasks.count_closed(db, outcome, done) for name, outcome in _OUTCOMES.items()}
    if state in _OUTCOMES:
        page = Paging.nearest(number, counts[state], _CLOSED_ON_A_PAGE)
        shown = tasks.closed(db, _OUTCOMES[state], done, page.skipped, page.size)
        plan.landings.look_for(task for task in shown if task.outcome == "completed")
    else:
        chosen = unlanded[state] if state else everything
        page = Paging.nearest(number, len(chosen), _OPEN_ON_A_PAGE)
        shown = chosen[page.skipped :][: page.size]
    return {
        "state": state,
        "counts": counts,
        "open": len(everything),
        "most_watched": MOST_WATCHED,
        "page": page,
        "tasks": [task_json(plan, task) for task in shown],
        "graph": None if state else task_graph(plan, shown),
        "warnings": about_cycle(cycle_among([task for task in everything if not task.is_closed])),
    }
