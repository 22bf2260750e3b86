"""Which files changed while the tests ran, and whether the tests changed them.

One run cannot tell the tests' own writes from somebody's edit. So a change is refused the first time, and taken
for the tests' own when their next pass makes it again.
"""

from typing import NamedTuple

from majordomus.runs import snapshots
from majordomus.runs.snapshots import Snapshot
from majordomus.state.cache import read_cache, write_cache
from majordomus.workspace import Workspace

_CACHE = "changed-during-tests"


class Movement(NamedTuple):
    unexplained: frozenset[str] = frozenset()
    by_the_tests: frozenset[str] = frozenset()
    litter: frozenset[str] = frozenset()  # Untracked files that the tests made, in this pass or an earlier one.


def movement_since(space: Workspace, before: Snapshot, task: int, *, has_passed: bool) -> Movement:
    after = snapshots.take(space.root)
    changed = frozenset(snapshots.changed_between(space.root, before, after))
    created = changed & (after.untracked.keys() - before.dirty.keys())
    earlier = read_cache(space.checkout, _CACHE)
    if not earlier or earlier.get("task") != task:
        earlier = {"changed": [], "created": []}
    # The tests' files may have new names in each run, and the old ones may be deleted.
    again = changed & {*earlier["changed"], *earlier["created"]} | (created if earlier["created"] else set())
    litter = frozenset(after.untracked.keys() & {*earlier["created"], *created})
    again |= {path for path in litter - created if after.untracked[path] != before.untracked.get(path)}
    if has_passed:
        write_cache(space.checkout, _CACHE, {"task": task, "changed": sorted(changed), "created": sorted(litter)})
    return Movement(changed - again, again, litter if again else frozenset())
