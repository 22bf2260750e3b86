"""The `sync` section: a team's records arrive through a local bare remote, and the hooks must stay fast."""

import hooks
from history import seed_records
from lab import require
from report import Table
from repositories import SMALL
from scene import Scene, staged
from timing import Case

CLONES, RECORDS = 20, 500
_TABLES = ("tasks", "handovers", "decisions", "questions")
_FIRST, _REPEAT, _AFTER = "`continuity sync`, first", "`continuity sync`, repeat", ", after the sync"


def run(lab, timer):
    table = Table(timer, "Sync", f"{CLONES} other clones have published {RECORDS} records each.", 2)
    remote = str(lab.scratch / "team.git")
    with staged(lab, "small", SMALL) as scene:
        afterwards = [hooks.start(scene), hooks.prompt(scene), hooks.edit(scene)]
        for case in afterwards:
            case.name += _AFTER
        if not timer.wants(_FIRST, _REPEAT, *(case.name for case in afterwards)):
            return
        _publish(scene, remote)
        command = ("continuity", "sync", "--remote", remote)
        table.measure([_first(scene, remote, command)])
        scene.rewind()
        scene.majordomus(*command)
        _require_all(scene)
        scene.save()
        table.measure([scene.command(command, f"{CLONES} other clones", "nothing new", name=_REPEAT), *afterwards])


def _publish(scene, remote):
    scene.git("clone", "--quiet", "--bare", ".", remote)
    for number in range(CLONES):
        clone = _cloned(scene.lab, remote, f"clone-{number}")
        clone.majordomus("decision", "Use UTC", "--why", "Clocks differ", session=None)  # It creates the database.
        with clone.database() as db:
            seed_records(db, clone.root, clone.git("rev-parse", "HEAD"), f"clone-{number}", RECORDS - 1)
        clone.majordomus("continuity", "publish", "--remote", "origin", session=None)


def _first(scene, remote, command):
    """In a new clone each time: one that has the objects already would fetch nothing."""
    clones = []

    def verify(_):
        _require_all(clones[-1])
        clones[-1].require_no_fault()
        clones[-1].majordomus("continuity", "unpublish", session=None)

    return Case(
        _FIRST,
        lambda gauge: clones[-1].majordomus(*command, session=None, gauge=gauge),
        f"{CLONES} other clones",
        prepare=lambda: clones.append(_cloned(scene.lab, remote, f"newcomer-{len(clones)}")),
        verify=verify,
    )


def _cloned(lab, remote, name):
    root = lab.scratch / "clones" / name
    lab.run(["git", "clone", "--quiet", "--no-local", "--single-branch", remote, root])
    return Scene(lab, root)


def _require_all(scene):
    fetched = sum(scene.sql(f"SELECT count(*) FROM {table} WHERE origin != ''")[0][0] for table in _TABLES)
    require(fetched == CLONES * RECORDS, f"{fetched} records arrived")
