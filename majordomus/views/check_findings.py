"""What `check` and `finish` have judged, as findings."""

from collections.abc import Iterator

from majordomus.checks.judging import Judgement
from majordomus.checks.rule_checks import RuleCheck
from majordomus.git.label import label_text
from majordomus.overlap.checkouts import Comparison
from majordomus.text import listing, path_text, quoted
from majordomus.views.findings import failed, passed, warning
from majordomus.views.git_text import first_briefing_line
from majordomus.views.json_types import Finding, FrozenBriefing, Handover, Overlap
from majordomus.views.overlap_text import overlap_text


def scope_and_questions(judgement: Judgement) -> Iterator[Finding]:
    scope = listing(judgement.scope)
    if not judgement.task:
        yield passed("scope", "no task is announced, so there is no scope to keep")
    elif judgement.outside:
        remedy = "revert them, or announce a wider scope"
        yield failed("scope", f"changed outside {scope}: {listing(judgement.outside, 20)}; {remedy}")
    else:
        yield passed("scope", f"the changes of task {judgement.task.id} are inside {scope}")
    for question in judgement.questions:
        report = failed if judgement.waits_for(question) else warning
        remedy = f'settle it with `majordomus question answer {question.id} "ANSWER"`'
        yield report("questions", f"question {question.id} is open: {quoted(question.question)}; {remedy}")
    if not judgement.questions:
        yield passed("questions", "no open question")


def commands(judgement: Judgement) -> Iterator[Finding]:
    yield from map(_rule, judgement.rules)
    for name, command, code in judgement.verifications:
        yield failed(name, f"`{command}` exited {code}; its output is above") if code else passed(name, f"`{command}`")


def labels(briefing: FrozenBriefing, handovers: list[Handover]) -> Iterator[Finding]:
    lines = [(briefing["label"], first_briefing_line(briefing))] if briefing["label"] else []
    for one in handovers:
        lines.append(
            (one["label"] or "unknown", f"handover {one['id']}: {label_text(one['label'] or '', one['commits'])}")
        )
    for name, line in lines:
        yield (passed if name in ("exact", "advanced") else warning)("labels", line)


def overlaps(root: str, claimed: list[Overlap], comparisons: list[Comparison]) -> list[Finding]:
    findings = [failed("overlap", f"{overlap_text(one)}; agree who changes it") for one in claimed]
    findings += [finding for comparison in comparisons for finding in _comparison(root, comparison)]
    return findings or [passed("overlap", "no other session or worktree holds the same files")]


def _rule(check: RuleCheck) -> Finding:
    name, report = f"rule {check.rule.id}", failed if check.rule.header.severity == "blocking" else warning
    if check.unlistable:
        return report(name, f"{listing(check.unlistable)} has a line end in its name; rename it")
    if check.exit_code:
        return report(name, f"its check exited {check.exit_code}; see {check.rule.file}")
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
