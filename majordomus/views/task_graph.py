"""The plan as drawings: an arrow goes from a task to one that waits for it."""

import time
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from majordomus.tasks.plan import Plan, State
from majordomus.tasks.records import Task
from majordomus.views.graph_layout import HEIGHT, WIDTH, Point, lay_out

_LANDED_SHOWN_SECONDS = 86400
_MOST_CLOSED = 100


class Box(NamedTuple):
    id: int
    intent: str
    state: State
    note: str
    x: int
    y: int
    width: int = WIDTH
    height: int = HEIGHT


class Arrow(NamedTuple):
    start: int
    end: int
    kind: str  # "after", "goal" or "cycle".
    path: str


class Group(NamedTuple):
    width: int
    height: int
    boxes: list[Box]
    arrows: list[Arrow]


class Graph(NamedTuple):
    groups: list[Group]
    lone: int  # The tasks that are not drawn, having no link to draw.
    folded: int  # The closed ones that are left out: landed long ago, or too many.


def task_graph(plan: Plan, shown: list[Task]) -> Graph:
    """Of these tasks, with the closed ones that they come after."""
    drawn = {task.id: task for task in shown}
    numbers, folded = set(drawn), set()
    folded_before: Counter[int] = Counter()
    kinds = {}
    for task in shown:
        for _, needed, is_child in plan.prerequisites(task):
            if not needed:
                continue
            if _landed_long_ago(plan, needed):
                folded.add(needed.id)
                folded_before[task.id] += 1
            elif needed.is_closed and needed.id not in drawn and len(drawn) >= len(shown) + _MOST_CLOSED:
                folded.add(needed.id)
            elif needed.id in numbers or needed.is_closed:
                drawn[needed.id] = needed
                kinds[needed.id, task.id] = "goal" if is_child else "after"
    groups = []
    for width, height, corners, routes in lay_out(kinds):
        boxes = [_box(plan, drawn[number], folded_before[number], corner) for number, corner in corners.items()]
        arrows = [
            Arrow(*link, kinds[link] if route[0] < route[-1] else "cycle", _path(route))
            for link, route in routes.items()
        ]
        groups.append(Group(width, height, boxes, arrows))
    return Graph(groups, len(numbers.difference(*kinds)), len(folded))


def _landed_long_ago(plan: Plan, task: Task) -> bool:
    when = task.landed_at or task.finished_at or 0
    return when < time.time() - _LANDED_SHOWN_SECONDS and plan.landings.has_landed(task)


def _box(plan: Plan, task: Task, folded: int, corner: Point) -> Box:
    goal = plan.task(task.parent) if task.parent else None
    note = f"part of {goal.id}" if goal else f"+{folded} landed" if folded else ""
    return Box(task.id, task.intent, plan.state(task), note, *corner)


def _path(route: list[Point]) -> str:
    curves = (
        f"C{(x + to_x) // 2},{y} {(x + to_x) // 2},{to_y} {to_x},{to_y}" for (x, y), (to_x, to_y) in pairwise(route)
    )
    return f"M{route[0][0]},{route[0][1]}{''.join(curves)}"
