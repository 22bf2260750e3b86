"""What became of a landing."""

from collections.abc import Iterator

from majordomus.git.label import short
from majordomus.landing.landing import Landing
from majordomus.text import listing, path_text
from majordomus.views.findings import failed, passed
from majordomus.views.json_types import Finding
from majordomus.views.run_text import failure_text
from majordomus.workspace import Workspace


def findings(space: Workspace, landing: Landing) -> Iterator[Finding]:
    attempt = landing.attempt
    trunk, branch = path_text(attempt.trunk), path_text(attempt.branch)
    if landing.conflicts:
        yield failed("merge", f"{branch} conflicts with {trunk} in {listing(landing.conflicts, 20)}")
        return
    yield passed(
        "merge", f"{branch} has all of {trunk}" if attempt.result == attempt.tip else f"{trunk} merges cleanly"
    )
    yield from (passed(run.name, f"run {run.id} passed on this very tree") for run in landing.reused)
    yield from (passed(run.name, f"run {run.id}") for run in landing.passed)
    if landing.failure:
        yield failed(landing.failure.name, failure_text(space, landing.failure))
    else:
        yield passed("trunk", f"{trunk} is now at {short(attempt.result)}")


def setback(landing: Landing) -> str:
    """Why the task is open again, for whoever takes it. Empty if it has landed."""
    trunk = path_text(landing.attempt.trunk)
    remedy = f"run `git merge {trunk}`, mend that, commit, and finish again"
    if landing.conflicts:
        return f"it did not land, since it conflicts with {trunk} in {listing(landing.conflicts, 20)}; {remedy}"
    if run := landing.failure:
        where = f"`majordomus run show {run.id}`"
        return f"it did not land, since {path_text(run.name)} fails once {trunk} is merged ({where}); {remedy}"
    return ""


def news(task: int, reason: str) -> str:
    return f"majordomus: task {task} is open again. Take it with `majordomus announce --task {task}`: {reason}."
