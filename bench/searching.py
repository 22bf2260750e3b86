"""Search and the Cockpit's pages, through HTTP, with 50,000 records."""

from types import SimpleNamespace

from history import seed_records, seed_sessions
from report import Table
from repositories import SMALL
from scene import staged
from serving import request
from timing import Case

_LIMIT = 5
_SESSIONS, _NOTES = 5_000, 34_500  # A session comes with a task and a handover, and one in ten with a decision.
_ROWS = {
    "/api/v1/search?text=cents": "Amounts are in cents",
    "/api/v1/search?text=route": "route",
    "/cockpit/search?q=the+route+migration": "<mark>",
    "/cockpit/search?q=src/p0&kind=task&page=9": "<mark>",
    "/cockpit": "away-1",
    "/cockpit/plan": "The work of beside",
    "/cockpit/plan?state=landed&page=20": "landed",
    "/cockpit/plan/1": "Task 1",
    "/cockpit/runs": "Runs",
    "/cockpit/sessions": "beside",
    "/cockpit/sessions?q=past&state=ended&page=200": "past-",
    "/cockpit/sessions/1": "Majordomus briefing",
    "/cockpit/handovers": "next session will get",
    "/cockpit/handovers?q=refunds&state=open&page=500": "Write the route",
    "/cockpit/handovers/9000": "compared with",
    "/cockpit/decisions": "Amounts are in cents",
    "/cockpit/decisions?q=choice&state=current&page=300": "Choice",
}


def run(lab, timer):
    names = {path: f"history, `GET {path}`" for path in _ROWS}
    if not timer.wants(*names.values()):
        return
    table = Table(timer, "History at scale", "The small repository, with 50,000 records more.", 2)
    with staged(lab, "small", SMALL) as scene:
        _seed(scene)
        url = scene.server()["url"]
        table.measure(
            Case(names[path], lambda _, path=path: request(url, "GET", path, {}), expected, repo=scene, limit=_LIMIT)
            for path, expected in _ROWS.items()
        )


def _seed(scene):
    head = scene.git("rev-parse", "HEAD")
    size = SimpleNamespace(sessions=_SESSIONS, worktrees=SMALL.worktrees, files=SMALL.files)
    with scene.database() as db:
        for table, column in (("sessions", "session"), ("tasks", "uid"), ("handovers", "uid"), ("decisions", "uid")):
            db.execute(f"DELETE FROM {table} WHERE {column} LIKE 'past-%'")  # The new ones take their names.
        seed_sessions(db, scene.root, head, size)
        seed_records(db, scene.root, head, "bulk", _NOTES)
    scene.save()
