"""Judging work by running the repository's commands."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TYPED, capability
from majordomus.checks.judging import judge, judge_completion
from majordomus.git.changes import Status
from majordomus.git.checkout import find_checkout
from majordomus.notes.authored import author
from majordomus.overlap.checkouts import compare_worktrees
from majordomus.overlap.holders import Holders, holder_of
from majordomus.overlap.pairs import find_overlaps
from majordomus.owed import notes as owed_notes
from majordomus.owed.next_task import Chooser
from majordomus.sessions import baselines
from majordomus.sessions.first_briefing import session_in_view
from majordomus.tasks import finishing
from majordomus.tasks.plan import Plan
from majordomus.tasks.records import own_task
from majordomus.views import check_findings
from majordomus.views.as_json import first_briefing_json, handover_json
from majordomus.views.findings import summarise
from majordomus.views.json_types import Findings, Finished
from majordomus.views.overlap_text import overlaps_of
from majordomus.views.task_json import task_json


@capability("run", TYPED)
def check(call: Call, overlap: bool = False) -> Findings:
    """Check your changes against the scope, questions and rules."""
    space, session = call.with_sound_policy(), call.session
    judgement = judge(space, task := own_task(space.db, session), author(session))
    briefing = first_briefing_json(space, session_in_view(space, session))
    loose = owed_notes.loose_handovers(space, judgement.changes.dirty)
    offered = owed_notes.offered(space, task, Chooser(Plan(space), session).begun_here, loose)
    findings = [
        *check_findings.scope_and_questions(judgement, to_a_person=call.is_by_a_person),
        *check_findings.labels(briefing, [handover_json(space, one) for one in offered]),
        *check_findings.commands(space, judgement),
    ]
    if overlap:
        mine = holder_of(space, session, task).key if session else None
        claimed = overlaps_of(space, find_overlaps(space, Holders(space).everything(), mine))
        findings += check_findings.overlaps(space.root, claimed, compare_worktrees(space))
    return summarise(findings)


@capability("run", TYPED)
def complete(call: Call, task: int = 0) -> Finished:
    """Close your task as completed, if its checks and the policy's verification pass."""
    call.refuse_subagent("finish")
    space, session = call.with_sound_policy(), call.author()
    plan, chosen = Plan(space), finishing.task_to_finish(space, session, task)
    judgement = judge_completion(plan, chosen, author(session))
    if judgement.verifications:  # HEAD and the plan were read before the tests.
        plan = Plan(space := space.at(find_checkout(space.root)))
    findings = [
        *check_findings.scope_and_questions(judgement, to_a_person=call.is_by_a_person),
        *check_findings.goal(judgement),
        *check_findings.commands(space, judgement),
    ]
    if summarise(findings)["passed"]:
        status = Status(space.root)
        ended = finishing.completed(plan, chosen, judgement.changes, verified=True)
        snapshot = baselines.snapshot_of(space.root, status.within(10))
        chosen = finishing.close(space, session, chosen, ended, snapshot)
        findings += check_findings.uncommitted(judgement.changes.uncommitted or chosen.work["uncommitted"])
    shown = task_json(Plan(space, plan.landings), chosen)
    plan.landings.record_found()
    if shown["state"] == "done" and shown["branch"] != space.branches.tips.trunk:
        to_a_person, agents_land = not session or session.is_person, space.settings.agents_land
        findings.append(check_findings.way_to_trunk(chosen.id, to_a_person=to_a_person, agents_land=agents_land))
    return {**summarise(findings), "task": shown}
