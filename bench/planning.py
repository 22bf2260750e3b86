"""The plan's rows: its commands beside Backlog.md, and the start hook under a long plan."""

import re

import hooks
import npm_tools
import plans
from lab import require
from repositories import SMALL
from scene import staged
from timing import Case

_SHARES = {20: (2, "half of Backlog.md"), 1000: (5, "a fifth of Backlog.md")}
_VERBS = ("list --ready", "next", "add")
_FEW, _MANY = 20, 10_000
_SHAPES = {"in every state": plans.mixed, "in one chain": plans.chain}


def run(lab, timer, table):
    counts = [count for count in _SHARES if timer.wants(*(_command_row(verb, count) for verb in _VERBS))]
    shapes = [shape for shape in _SHAPES if timer.wants(_start_row(shape, _MANY))]
    if counts or shapes:
        with staged(lab, "small", SMALL) as scene:
            for count in counts:
                _beside_backlog(scene, timer, table, count)
            for shape in shapes:
                _start_hook(scene, timer, table, shape)


def _command_row(verb, count):
    return f"`task {verb}`, {count:,} tasks"


def _start_row(shape, count):
    return f"start hook, {count:,} tasks {shape}"


def _beside_backlog(scene, timer, table, count):
    steps = plans.in_fours(count)
    plans.replace_plan(scene, steps)
    cases = [case for case in _commands(scene, steps) if timer.wants(case.name)]
    *ours, theirs = timer.measure(*cases, _backlog(scene.lab, steps), seconds=2)
    share, words = _SHARES[count]
    for result in ours:
        table.add(result, None if theirs.failure else theirs.ratio / share, words)
    table.add(theirs)


def _commands(scene, steps):
    def row(verb, *arguments, verify):
        name = _command_row(verb, len(steps))
        return scene.command(["task", *verb.split(), *arguments], name=name, prepare=scene.rewind, verify=verify)

    def took_the_first(_):
        held = scene.sql("SELECT intent FROM tasks JOIN sessions ON tasks.id = task_id WHERE session = 'me'")
        require(held == [(plans.ready_in(steps)[0],)], f"the session has {held}")

    def added(_):
        stored = scene.sql("SELECT after FROM tasks WHERE intent = 'One more'")
        require(stored == [(f'["step-{len(steps)}"]',)], f"the new task is {stored}")

    yield row("list --ready", verify=_lists_the_ready(steps))
    yield row("next", verify=took_the_first)
    yield row("add", "One more", "--after", str(len(steps)), "--scope", "lib/more", verify=added)


def _backlog(lab, steps):
    npm_tools.install()
    root = lab.scratch / f"backlog-{len(steps)}"
    lab.run(["git", "init", "--quiet", root])
    lab.run(npm_tools.command("backlog", "init", "bench", "--defaults", "--integration-mode", "none"), root)
    plans.write_backlog(root, steps)
    lab.run(["git", "add", "--all"], root)
    lab.run(["git", "commit", "--quiet", "--message", "Plan"], root)
    command = npm_tools.command("backlog", "task", "list", "--ready", "--plain")
    name = f"{npm_tools.title(lab, 'backlog.md')}, `task list --ready --plain`, {len(steps):,} tasks"
    return Case(name, lambda gauge: lab.run([*gauge, *command], root), verify=_lists_the_ready(steps))


def _lists_the_ready(steps):
    def verify(output):
        listed, ready = sorted(re.findall(r"Step \d+", output)), plans.ready_in(steps)
        require(listed == ready, f"{len(listed)} tasks are listed, and not the {len(ready)} ready ones")

    return verify


def _start_hook(scene, timer, table, shape):
    def measure(count):
        plans.replace_plan(scene, steps := _SHAPES[shape](count))
        case = hooks.start(scene)
        case.name, case.expected = _start_row(shape, count), ("Owed: ready task", plans.ready_in(steps)[0])
        return timer.measure(case, seconds=2)[0]

    table.add(few := measure(_FEW))
    table.add(measure(_MANY), None if few.failure else 2 * few.ratio, "twice small")
