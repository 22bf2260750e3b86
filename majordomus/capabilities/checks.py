"""Judging work by running the repository's commands."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TYPED, capability
from majordomus.checks.judging import judge, judge_completion
from majordomus.notes import handovers
from majordomus.overlap.checkouts import compare_worktrees
from majordomus.overlap.holders import Holders, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.sessions.first_briefing import session_in_view
from majordomus.tasks import finishing
from majordomus.tasks.attendance import Attendances
from majordomus.tasks.records import own_task
from majordomus.views import check_findings
from majordomus.views.as_json import first_briefing_json, handover_json
from majordomus.views.board import task_json
from majordomus.views.findings import summarise
from majordomus.views.json_types import Findings, Finished
from majordomus.views.overlap_text import overlaps_of


@capability("run", TYPED)
def check(call: Call, overlap: bool = False) -> Findings:
    """Check your changes against the scope, questions and rules."""
    space, session = call.space, call.session
    judgement = judge(space, task := own_task(space.db, session))
    briefing = first_briefing_json(space, session_in_view(space, session))
    findings = [
        *check_findings.scope_and_questions(judgement),
        *check_findings.labels(briefing, [handover_json(space.checkout, one) for one in handovers.offered(space)]),
        *check_findings.commands(judgement),
    ]
    if overlap:
        mine = holder_of(space, session, task).key if session else None
        claimed = overlaps_of(space, find_overlaps(space, Holders(space).everything(), mine))
        findings += check_findings.overlaps(space.root, claimed, compare_worktrees(space))
    return summarise(findings)


@capability("run", TYPED)
def complete(call: Call, task: int = 0) -> Finished:
    """Close your task as completed, if its checks and the policy's verification pass."""
    space = call.space
    chosen = finishing.task_to_finish(space, call.session, task)
    judgement = judge_completion(space, chosen)
    verdict = summarise([*check_findings.scope_and_questions(judgement), *check_findings.commands(judgement)])
    if verdict["passed"]:
        chosen = finishing.close(space, call.session, chosen, "completed")
    return {**verdict, "task": task_json(space, Attendances(space), chosen)}
