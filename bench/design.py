"""The `design` section: the limits that the product sets itself."""

import checkouts
import generating
import globbing
import hooks
import idling
import personal
import planning
import running
import searching
import wrapper
from lab import require
from relay import FirstReply
from report import Table
from repositories import LARGE, SMALL, worktree_of
from scene import staged
from timing import Case

_SECONDS = 2
_PEERS, _CLAIMS = 50, 1000


def run(lab, timer):
    table = Table(
        timer, "Speed limits", f"The repository has {SMALL}; the server runs, unless a row says not.", _SECONDS
    )
    with staged(lab, "small", SMALL) as small:
        wrapper.count_processes(small, timer, table)
        table.measure([hooks.edit(small), *hooks.warning_edits(small), hooks.prompt(small), hooks.start(small)])
        table.measure(hooks.activity(small))
        table.measure(_entering(small))
        idling.run(small, timer, table)
        personal.run(lab, small, timer, table)
        if timer.wants((first := FirstReply(small)).name):
            table.add(*timer.measure(first, seconds=_SECONDS), first.limit, most_megabytes=20)
        with small.without_server():
            table.measure([*hooks.every_event(small), *hooks.warning_edits(small), *hooks.activity(small)])
        _crowded(small, timer, table)
    globbing.run(lab, timer, table)
    planning.run(lab, timer, table)
    checkouts.run(lab, timer, table)
    generating.compare(lab, timer, table)
    running.run(lab, timer)
    searching.run(lab, timer)
    _at_scale(lab, timer)


def _entering(scene):
    yield scene.command(["env", "export", "--shell", "direnv"], "MAJORDOMUS_URL='http", "server ready", limit=3)
    yield scene.command(["prompt", "render", "session-start"], "Start a session in repo", limit=8)


def _crowded(scene, timer, table):
    detail = f", {_PEERS} live peers and {_CLAIMS:,} claims"
    cases = [hooks.edit(scene, detail=detail), hooks.warning_edits(scene, detail)[0]]
    if not timer.wants(*(case.name for case in cases)):
        return
    scene.rewind()
    for peer in range(_PEERS):
        shapes = ("lib/a{}/b{}", "lib/a{}/c{}/*.py", "lib/a{}/**/d{}.py", "docs/a{}/e{}.md")
        scope = [shapes[claim % 4].format(peer, claim) for claim in range(_CLAIMS // _PEERS)]
        scene.attach(f"peer-{peer}", *scope, folder=worktree_of(scene.root, peer % 2))
    live = "FROM sessions JOIN claims USING (task_id) WHERE ended_at IS NULL AND session LIKE 'peer-%'"
    require(scene.sql(f"SELECT count(DISTINCT id), count(*) {live}") == [(_PEERS, _CLAIMS)], "peers are missing")
    scene.save()
    table.measure(cases)


def _at_scale(lab, timer):
    names = {event: f"{event} hook, large" for event in ("start", "prompt", "edit", "compact", "end", *hooks.ACTIVITY)}
    if not timer.wants(*names.values()):
        return
    note = f"Large is {LARGE}. Only the hooks that run `git status` are allowed its time on top."
    table = Table(timer, "Hooks at scale", note)
    with staged(lab, "small", SMALL) as small, staged(lab, "large", LARGE) as large:
        status = Case(
            "`git status`, large",
            lambda gauge: lab.run([*gauge, "git", "--no-optional-locks", "status", "--porcelain"], large.root),
            hooks.OWN_FILE,
        )
        in_small, in_large = ([*hooks.every_event(scene), *hooks.activity(scene)] for scene in (small, large))
        for name, few, many in zip(names.values(), in_small, in_large, strict=True):
            if not timer.wants(name):
                continue
            few.name, many.name = name.replace("large", "small"), name
            cases = [few, *([status] if many.runs_status else []), many]
            *others, result = timer.measure(*cases, seconds=_SECONDS)
            for other in others:
                table.add(other)
            table.add(result, *_limit_at_scale(many, result, *others))


def _limit_at_scale(case, result, small, status=None):
    """The limit, and the reason for it. The design sets none for a departure, which is held to the small one's."""
    if result.failure:
        return None, ""
    if not status:
        return case.limit, ""
    if case.limit:
        return case.limit + status.ratio, f"{case.limit} + `git status`"
    return 2 * small.ratio + status.ratio, "twice small + `git status`"
