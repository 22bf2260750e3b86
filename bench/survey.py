"""The `small` and `large` sections: everything that the product offers, in one repository."""

import commands
import hooks
import serving
import waiting
from relay import FirstReply, Relay
from report import Table
from repositories import LARGE, SMALL
from scene import staged

EVERYDAY_LIMIT = 12


def small(lab, timer):
    _survey(lab, timer, "small", SMALL)


def large(lab, timer):
    _survey(lab, timer, "large", LARGE)


def _survey(lab, timer, name, size):
    title = f"{name.title()} repository"
    with staged(lab, name, size) as scene:
        events = [case for agent in hooks.AGENTS for case in hooks.every_event(scene, agent)]
        events += [*hooks.warning_edits(scene), *hooks.activity(scene), FirstReply(scene)]
        if size is LARGE:
            for case in events:
                case.limit = None  # The design section has their limits, some of which add `git status`.
        Table(timer, f"{title}: hooks", f"It has {size}; four sessions are live.", 0.7).measure(events)
        _server(scene, Table(timer, f"{title}: server", "Tools go through one relay that stays open.", 0.3))
        note = "Those that wait for a change are timed from that change."
        Table(timer, f"{title}: waiting", note, 5).measure(waiting.rows(scene, scene.server()["url"]))
        table = Table(timer, f"{title}: commands", seconds=0.7)
        table.measure(commands.everyday(scene, EVERYDAY_LIMIT if size is SMALL else None, once=size is LARGE))
        table.measure(commands.occasional(scene, once=size is LARGE))


def _server(scene, table):
    server = scene.server()
    before = serving.server_megabytes(server["pid"])
    with Relay(scene) as relay:
        table.measure(serving.tools(scene, relay))
    table.measure(serving.routes(scene, server["url"]))
    if before and not table.is_empty:
        after = serving.server_megabytes(server["pid"])
        print(f"\nThe server's peak memory: {before:.0f} MB before these rows, {after:.0f} MB after them.")
