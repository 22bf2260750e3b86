"""What a run adds to its command."""

from contextlib import contextmanager

from report import Table
from repositories import SMALL
from scene import staged
from timing import Case

_ADDED = 5
_ROW = "`run start` of `true`"


def run(lab, timer):
    if not timer.wants(_ROW):
        return
    note = f"A run may add {_ADDED} P to its command, beyond what any command of ours costs."
    table = Table(timer, "Runs", note)
    with staged(lab, "small", SMALL) as scene, with_a_command(scene):
        alone = Case("`sh -c true`", lambda gauge: lab.run([*gauge, "sh", "-c", "true"], scene.root))
        *others, result = timer.measure(alone, scene.command(["run", "list"], "passed"), start(scene), seconds=2)
        for other in others:
            table.add(other)
        limit = None if result.failure else _ADDED + sum(other.ratio for other in others)
        table.add(result, limit, f"{_ADDED} + the two above")


def start(scene, **options):
    return scene.command(["run", "start", "nothing", "--format", "json"], '"passed"', name=_ROW, **options)


@contextmanager
def with_a_command(scene):
    policy = scene.root / ".ai/repo/policy.yaml"
    before = policy.read_text()
    policy.write_text(f"{before}\ncommands: {{nothing: 'true', slow: 'echo begun; exec sleep 60'}}\n")
    try:
        yield
    finally:
        policy.write_text(before)
