"""What `check` and `finish` have judged, as findings."""

from collections.abc import Collection, Iterator

from majordomus.checks.changed_files import Movement
from majordomus.checks.judging import Judgement
from majordomus.checks.rule_checks import RuleCheck
from majordomus.overlap.checkouts import Comparison
from majordomus.text import legible, listing, path_text, quoted
from majordomus.views.findings import failed, passed, warning
from majordomus.views.git_text import first_briefing_line
from majordomus.views.json_types import Finding
from majordomus.views.layer_text import way_to_read_rule
from majordomus.views.note_text import drift_text
from majordomus.views.note_types import FrozenBriefing, Handover
from majordomus.views.overlap_text import overlap_text
from majordomus.views.overlap_types import Overlap
from majordomus.views.run_text import failure_text
from majordomus.workspace import Workspace

_ASK = "ask your user, and wait for the answer; or hand over, and finish with `--outcome blocked`"


def scope_and_questions(judgement: Judgement, *, to_a_person: bool) -> Iterator[Finding]:
    scope, changes = listing(judgement.scope), judgement.changes
    if not judgement.task or not scope:
        yield passed(
            "scope",
            f"{'the task names no paths' if judgement.task else 'no task is announced'}, so there is no scope to keep",
        )
    elif changes.outside:
        remedy = "announce a wider scope, or undo your change there"
        yield failed("scope", f"changed outside {scope}: {_files(changes.outside)}; {remedy}")
    else:
        yield passed("scope", f"the changes of task {judgement.task.id} are inside {scope}")
    if changes.unclaimed:
        remedy = "leave what you did not change; for what you did, announce a wider scope"
        yield warning("scope", f"somebody has changed {_files(changes.unclaimed)}, outside the scope; {remedy}")
    for question in (*judgement.blocking, *judgement.other_questions):
        report = failed if question in judgement.blocking else warning
        remedy = f'answer it with `majordomus question answer {question.id} "ANSWER"`' if to_a_person else _ASK
        yield report("questions", f"question {question.id} is open: {quoted(question.question)}; {remedy}")
    if not (judgement.blocking or judgement.other_questions):
        yield passed("questions", "no open question")


def goal(judgement: Judgement) -> Iterator[Finding]:
    for child in (one.task for one in judgement.unfinished if one.task):
        yield failed("goal", f"its child, task {child.id}, is open: {quoted(child.intent)}; finish or drop that first")
    for name, verdict in judgement.proofs:
        if verdict == "proven":
            yield passed("goal", f"{path_text(name)} is proven")
        elif verdict == "unknown":
            yield failed("goal", f"no guarantee has the id {path_text(name)}; restore it, or use `task edit`")
        else:
            yield failed("goal", f"{path_text(name)} is {verdict}; prove it with `majordomus evidence record {name}`")


def way_to_trunk(task: int, *, to_a_person: bool, agents_land: bool) -> Finding:
    if to_a_person:
        return passed("next", f"`majordomus land {task}` brings it to the trunk, as does a pull request")
    if agents_land:
        return passed("next", f"land it with `majordomus land {task}`, then go on with `majordomus task next`")
    return passed("next", f"leave landing to your user, who has `majordomus land {task}` or a pull request")


def uncommitted(paths: Collection[str]) -> list[Finding]:
    remedy = "the task lands only once that is committed, and reaches the trunk"
    return [warning("uncommitted", f"work is still uncommitted in {_files(paths)}; {remedy}")] if paths else []


def commands(space: Workspace, judgement: Judgement) -> Iterator[Finding]:
    yield from (_rule(space, check) for check in judgement.rules)
    for finding in (_rule(space, check) for check in judgement.unclaimed_rules):
        if finding["status"] != "passed":
            yield warning(finding["check"], f"on files that may not be yours, {finding['message']}")
    for run in judgement.verifications:
        if run.state == "passed":
            yield passed(run.name, f"`{run.command}`")
        else:
            yield failed(run.name, f"`{run.command}`: {failure_text(space, run)}")
    if all(run.state == "passed" for run in judgement.verifications):
        yield from _movement(judgement.movement)


def labels(briefing: FrozenBriefing, handovers: list[Handover]) -> Iterator[Finding]:
    lines = [(briefing["label"], first_briefing_line(briefing))] if briefing["label"] else []
    for one in handovers:
        lines.append((one["label"] or "unknown", f"handover {one['id']}: {drift_text(one)}"))
    for name, line in lines:
        yield (passed if name in ("exact", "advanced") else warning)("labels", line)


def overlaps(root: str, claimed: list[Overlap], comparisons: list[Comparison]) -> list[Finding]:
    findings = [failed("overlap", f"{overlap_text(one)}; agree who changes it") for one in claimed]
    findings += [finding for comparison in comparisons for finding in _comparison(root, comparison)]
    return findings or [passed("overlap", "no other session or worktree holds the same files")]


def _files(paths: Collection[str]) -> str:
    return listing(sorted(map(legible, paths)), 20)


def _movement(movement: Movement) -> Iterator[Finding]:
    if movement.unexplained:
        cause = f"{_files(movement.unexplained)} changed while the tests ran, so their pass is not for this tree"
        yield failed("tree", f"{cause}; finish again")
    if movement.by_the_tests:
        cause = f"{_files(movement.by_the_tests)} changed during the tests again, so is taken for their own output"
        yield warning("tree", f"{cause}; git should ignore such files")


def _rule(space: Workspace, check: RuleCheck) -> Finding:
    name, report = f"rule {check.rule.id}", failed if check.rule.is_blocking else warning
    if check.unlistable:
        return report(name, f"{listing(check.unlistable)} has a line end in its name; rename it")
    if check.failure:
        return report(
            name, f"{failure_text(space, check.failure)}; see {way_to_read_rule(check.rule.id, check.rule.file)}"
        )
    return passed(name, "its check passed")


def _comparison(root: str, found: Comparison) -> Iterator[Finding]:
    pair = found.one, found.other
    report = failed if root in (found.one.path, found.other.path) else warning
    names = " and ".join(f"{path_text(side.branch)} ({path_text(side.path)})" for side in pair)
    if found.both_change:
        yield report("overlap", f"{names} both change {listing(found.both_change, 20)}")
    if found.conflicts is None:
        yield warning("conflict", f"git cannot try a merge of {names}; that needs git 2.38")
    elif found.conflicts:
        yield report("conflict", f"{names} would conflict in {listing(found.conflicts, 20)}")
