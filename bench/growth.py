"""The `growth` section: ten times the plan may take ten times as long, and no more."""

import plans
from report import Table
from repositories import SMALL
from scene import staged
from serving import request
from timing import Case

_FEW, _MANY = 500, 5000
_SHAPES = {"in every state": plans.mixed, "in one chain": plans.chain}
# A command line or a page, and text that it must give. {last} is the last task's id.
_ROWS = {
    "task list": "Step",
    "task list --all": "Step 00001",
    "task show {last}": "Step",
    "task next": "Step",
    "task add More --after {last}": "is waiting",
    "task edit {last} --after 1": "Step",
    "task drop {last}": "is dropped",
    "announce Invoices --scope lib": "Invoices",
    "context": "ready",
    "peers": "beside",
    "worktree": "w1",
    "search Step": "Step",
    "continuity publish --remote . --dry-run": "Step",
    "/cockpit": "beside",
    "/cockpit/plan": "Step",
    "/cockpit/plan/{last}": "Step",
}


def run(lab, timer):
    table = Table(timer, "Growth", f"The small repository, with plans of {_FEW:,} and {_MANY:,} tasks.")
    if not timer.wants(*(_name(row, shape, _MANY) for row in _ROWS for shape in _SHAPES)):
        return
    with staged(lab, "small", SMALL) as scene:
        for shape in _SHAPES:
            rows = [row for row in _ROWS if timer.wants(_name(row, shape, _MANY))]
            for few, many in zip(*(_measure(scene, timer, rows, shape, count) for count in (_FEW, _MANY)), strict=True):
                table.add(few)
                table.add(many, None if few.failure else few.ratio * _MANY / _FEW, "ten times the above")


def _name(row, shape, count):
    return f"`{'GET ' if row.startswith('/') else ''}{row.format(last='LAST')}`, {count:,} tasks {shape}"


def _measure(scene, timer, rows, shape, count):
    plans.replace_plan(scene, _SHAPES[shape](count))
    url = scene.server()["url"]

    def case(row):
        line, name = row.format(last=count), _name(row, shape, count)
        if line.startswith("/"):
            return Case(name, lambda _: request(url, "GET", line, {}), _ROWS[row], repo=scene)
        return scene.command(line.split(), _ROWS[row], name=name, prepare=scene.rewind)

    return [timer.measure(case(row), seconds=0.5)[0] for row in rows]
