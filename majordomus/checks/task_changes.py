"""`check`: is the work inside its scope, is anything waiting, and does it collide?"""

import itertools
import json
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from majordomus.git.authorship import own_commits
from majordomus.git.changes import Status, unmerged
from majordomus.git.checkout import UNBORN
from majordomus.git.label import label_text
from majordomus.git.worktrees import Worktree, conflicts, list_worktrees, trunk
from majordomus.globs import covers
from majordomus.layer.reader import Reader
from majordomus.layer.rules import load_rules
from majordomus.notes import handovers
from majordomus.overlap.holders import Parties, Party, own_task, scope_of
from majordomus.overlap.pairs import find_overlaps, overlap_text
from majordomus.runs.runner import run_command
from majordomus.sessions.first_briefing import frozen_briefing, label_line, session_in_view
from majordomus.state.database import Row
from majordomus.text import legible, listing, path_text, quoted
from majordomus.views.findings import failed, passed, summarise, warning
from majordomus.views.json_types import Finding, Findings
from majordomus.workspace import Workspace

_BATCH_BYTES = 50_000  # Linux refuses a variable over 128 kB, and a check may pass the list on as arguments.


def review(space: Workspace, session: Row | None, *, with_overlaps: bool) -> Findings:
    task = own_task(space, session)
    changed = changed_files(space, task)
    findings = [
        check_scope(space, task, changed),
        *check_questions(space, task),
        *check_labels(space, session),
    ]
    findings += check_rules(space, changed)
    return summarise([*findings, *(check_overlaps(space, session, task) if with_overlaps else ())])


def changed_files(space: Workspace, task: Row | None) -> set[str]:
    """Uncommitted, or committed here since the task was opened."""
    status = Status(space.root)
    commits = own_commits(space.checkout, task["head"], task["created_at"]) if task else []
    return set(status.paths()).union(*(commit.paths for commit in commits))


def check_scope(space: Workspace, task: Row | None, changed: set[str]) -> Finding:
    if not task:
        return passed("scope", "no task is announced, so there is no scope to keep")
    scope = scope_of(space, task)
    names = map(legible, changed)
    outside = {path for path in names if not any(covers(one, path) for one in scope) and not space.ignores(path)}
    if outside:
        sql = "SELECT path, task_id FROM edits JOIN sessions ON id = session_id"
        edits = space.db.rows(f"{sql} WHERE edits.worktree = ? AND edited_at > ?", space.root, task["created_at"])
        sql = "SELECT * FROM tasks WHERE worktree = ? AND id != ? AND coalesce(finished_at, ?) > ?"
        others = space.db.rows(sql, space.root, task["id"], space.now + 1, task["created_at"])
        their_scopes = [pattern for other in others for pattern in scope_of(space, other)]
        excused = {edit["path"] for edit in edits} | set(json.loads(task["dirty"]) or ())
        excused |= {path for path in outside if any(covers(one, path) for one in their_scopes)}
        outside -= excused - {edit["path"] for edit in edits if edit["task_id"] == task["id"]}
    if outside:
        remedy = "revert them, or announce a wider scope"
        return failed("scope", f"changed outside {listing(scope)}: {listing(sorted(outside), 20)}; {remedy}")
    return passed("scope", f"the changes of task {task['id']} are inside {listing(scope)}")


def check_questions(space: Workspace, task: Row | None) -> Iterator[Finding]:
    """Those of this task, or of no task, stand in its way. Other tasks' and machines' are only reported."""
    sql = "SELECT * FROM questions WHERE answered_at IS NULL AND (branch = ? OR task_id = ?) ORDER BY id"
    rows = space.db.rows(sql, space.checkout.branch, task and task["id"])
    for row in rows:
        report = failed if task and not row["origin"] and row["task_id"] in (None, task["id"]) else warning
        remedy = f'settle it with `majordomus question answer {row["id"]} "ANSWER"`'
        yield report("questions", f"question {row['id']} is open: {quoted(row['question'])}; {remedy}")
    if not rows:
        yield passed("questions", "no open question")


def check_labels(space: Workspace, session: Row | None) -> Iterator[Finding]:
    briefing = frozen_briefing(space, session_in_view(space, session))
    labels: list[tuple[str | None, str]] = [(briefing["label"], label_line(briefing))] if briefing["label"] else []
    for one in handovers.offered(space):
        labels.append((one["label"], f"handover {one['id']}: {label_text(one['label'] or '', one['commits'])}"))
    for name, line in labels:
        yield (passed if name in ("exact", "advanced") else warning)("labels", line)


def check_rules(space: Workspace, changed: set[str]) -> Iterator[Finding]:
    for rule in load_rules(Reader(space.root)):
        if rule.is_active and rule.header.check and (files := sorted(filter(rule.applies_to, changed))):
            report = failed if rule.header.severity == "blocking" else warning
            if unlistable := [path for path in files if "\n" in path]:
                yield report(f"rule {rule.id}", f"{listing(unlistable)} has a line end in its name; rename it")
                continue
            codes = [run_command(space.root, rule.header.check, MAJORDOMUS_FILES=batch) for batch in _batches(files)]
            if code := next(filter(None, codes), 0):
                yield report(f"rule {rule.id}", f"its check exited {code}; see {rule.file}")
            else:
                yield passed(f"rule {rule.id}", "its check passed")


def _batches(files: list[str]) -> Iterator[str]:
    """Lists of files, one a line, each short enough for a variable."""
    batch: list[str] = []
    size = 0
    for file in files:
        size += (length := len(os.fsencode(file)) + 1)
        if size > _BATCH_BYTES:
            yield "\n".join(batch)
            batch, size = [], length
        batch.append(file)
    yield "\n".join(batch)


def check_overlaps(space: Workspace, session: Row | None, task: Row | None) -> Iterator[Finding]:
    parties = Parties(space)
    mine = Party(space, session, task).key if session or task else None
    claimed = find_overlaps(space, [*parties.claims(), *parties.edits()], mine)
    findings = [failed("overlap", f"{overlap_text(one)}; agree who changes it") for one in claimed]
    findings += _compare_worktrees(space)
    yield from findings or [passed("overlap", "no other session or worktree holds the same files")]


def _compare_worktrees(space: Workspace) -> list[Finding]:
    """What each checkout has really changed, which catches what no hook saw."""
    base = trunk(space.checkout)[1]
    worktrees = [one for one in list_worktrees(space.checkout) if one.exists]

    def really_changed(worktree: Worktree) -> set[str]:
        status = Status(worktree.path)
        paths = unmerged(space.root, base, worktree.head) | set(status.paths())
        return {path for path in paths if not space.ignores(path)}

    def compare(pair: tuple[Worktree, Worktree]) -> list[Finding]:
        one, other = pair
        shared = changed[one] & changed[other]
        # The trunk's own commits are in neither set, and can still conflict.
        may_conflict = (shared or base in (one.head, other.head)) and len({one.head, other.head, UNBORN}) == 3
        clashing = conflicts(space.root, one.head, other.head) if may_conflict else []
        report = failed if space.root in (one.path, other.path) else warning
        names = " and ".join(f"{path_text(side.branch)} ({path_text(side.path)})" for side in pair)
        found = [report("overlap", f"{names} both change {listing(sorted(shared), 20)}")] if shared else []
        if clashing is None:
            return [*found, warning("conflict", f"git cannot try a merge of {names}; that needs git 2.38")]
        return found + [report("conflict", f"{names} would conflict in {listing(clashing, 20)}")] * bool(clashing)

    with ThreadPoolExecutor(4) as pool:
        changed = dict(zip(worktrees, pool.map(really_changed, worktrees), strict=True))
        return [finding for found in pool.map(compare, itertools.combinations(worktrees, 2)) for finding in found]
