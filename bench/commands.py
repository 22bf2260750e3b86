"""A row for every command."""

import shutil

import actions
import running
from hooks import FREE_FILE
from lab import require
from repositories import INIT
from scene import HANDOVER
from timing import Case

_READS = {
    "--version": "majordomus",
    "--help": "announce",
    "generate": "Everything is current",
    "generate --check": "Everything is current",
    "generate --diff": "Everything is current",
    "shell setup --shell bash": "session-start.sh",
    "prompt list": "session-start",
    "prompt render session-start": "Start a session",
    "rules list": "rule-0009",
    "rules list --for src/p0/m1/f0.py": "rule-0001",
    "rules show rule-0001": "Point 4",
    "env export --shell bash": "MAJORDOMUS_URL='http",
    "env status": "ready",
    "evidence record": "proven",
    "evidence show": "builds",
    "run list": "builds",
    "run show 1 --format json": "builds",
    "context": "Next Action",
    "handover --show": "Write the route",
    "decision": "Amounts are in cents",
    "search cents": "Amounts are in cents",
    "question list": "need approval",
    "session list": "claude-code:beside",
    "session show": "claude-code:me",
    "session context": "Majordomus briefing",
    "peers": "claude-code:away-1",
    "task list": "The work of beside",
    "task list --all": "Work on src/",
    "task show 1": "The work of me",
    "worktree": "w1",
    "serve status": "ready",
    "serve open": "/cockpit",
}
ANNOUNCE = ("announce", "Add invoices", "--scope", "src/p0/m0")


def everyday(scene, limit, once):
    """With `once`, a row that takes seconds to set up and to run gets one sample."""

    def row(arguments, *expected, **options):
        return scene.command(arguments, *expected, limit=limit, **options)

    def settle_questions():
        scene.sql("DELETE FROM questions")

    def ready_to_complete():
        settle_questions()
        scene.majordomus(*ANNOUNCE)

    scene.git("checkout", "--", FREE_FILE)  # The hooks' rows change it, and `check` would find it out of scope.
    for line, expected in _READS.items():
        yield row(line.split(), expected)
    yield row(HANDOVER, "is stored", name="`handover`")
    yield row(["decision", "Use UTC", "--why", "Clocks differ"], "is recorded", name="`decision WHAT`")
    yield row(["question", "add", "Which currency?"], "is open", name="`question add`")
    yield row(
        ["question", "answer", "1", "Yes"], "is answered", name="`question answer`", prepare=lambda: reopen(scene)
    )
    yield row(ANNOUNCE, "Add invoices", name="`announce`, same task")
    yield row(ANNOUNCE, "Add invoices", name="`announce`, new task", prepare=lambda: _drop_task(scene))
    yield from _plan(scene, row)
    yield from actions.on_records(scene, limit)
    with running.with_a_command(scene):
        yield running.start(scene, limit=limit)
    yield row(["run", "cancel", "1"], "exited 0", name="`run cancel`, ended")
    yield row(["tell", "claude-code:beside", "Keep the old route"], "waits for", name="`tell`")
    yield row(["check"], "passed  scope", prepare=settle_questions)
    yield row(["check", "--overlap"], "overlap", prepare=settle_questions)
    yield row(["finish", "--outcome", "completed"], "ended completed", prepare=ready_to_complete)
    yield row(["finish", "--outcome", "partial"], "ended partial", prepare=lambda: hand_over(scene))
    yield row(["remove"], "delete", prepare=lambda: scene.majordomus("generate"), once=once)
    yield row(
        ["generate"], "create", name="`generate`, from nothing", prepare=lambda: scene.majordomus("remove"), once=once
    )


def _plan(scene, row):
    def changing(line, expected, name, prepare=scene.rewind):
        return row(["task", *line.split()], expected, name=f"`task {name}`", prepare=prepare)

    yield changing("add Invoices --scope lib --after 1", "is waiting", "add")
    yield row(["task", "list", "--ready"], "Invoices", prepare=lambda: plan_one(scene))
    yield changing("next", "Invoices", "next", lambda: plan_one(scene))
    yield changing("edit 1 Invoices", "Invoices", "edit")
    yield changing("release 1", "is paused", "release")
    yield changing("drop 1", "is dropped", "drop")


def occasional(scene, once):
    scene.majordomus("generate")  # `--only remove` would leave the repository unwired.
    yield scene.command(["doctor"], "hooks run", once=once)
    yield scene.command(["doctor", "--repository-only"], "every generated file is current", once=once)
    yield _init(scene, once)
    yield _init_local(scene, once)
    yield _import(scene)
    yield from actions.on_checkouts(scene, once)
    yield from _continuity(scene)
    ensure, stop = ("serve", "ensure"), ("serve", "stop")
    yield scene.command(ensure, "ready", name="`serve ensure`, running", prepare=lambda: scene.majordomus(*ensure))
    yield scene.command(stop, "Stopped", prepare=lambda: scene.majordomus(*ensure))
    yield scene.command(ensure, "ready", name="`serve ensure`, cold", prepare=lambda: scene.majordomus(*stop))


def reopen(scene):
    """It becomes this session's question too, since no other may record the answer."""
    scene.sql("UPDATE questions SET answer = NULL, answered_by = NULL, answered_at = NULL")
    scene.sql("UPDATE questions SET session_id = (SELECT id FROM sessions WHERE session = 'me')")


def plan_one(scene):
    """Leaves one ready task, and none that the session would take before it."""
    scene.rewind()
    scene.sql("UPDATE tasks SET outcome = 'abandoned' WHERE intent IN ('The work of me', 'The work of earlier')")
    scene.sql("UPDATE sessions SET task_id = NULL WHERE session = 'me'")
    scene.majordomus("task", "add", "Invoices", "--scope", "lib")


def hand_over(scene):
    scene.majordomus(*ANNOUNCE)
    scene.majordomus(*HANDOVER)


def _drop_task(scene):
    scene.sql("UPDATE tasks SET outcome = 'abandoned' WHERE id = (SELECT task_id FROM sessions WHERE session = 'me')")


def _init(scene, once):
    def prepare():
        scene.majordomus("remove")
        for name in ("manifest.yaml", "repo/policy.yaml", "repo/prompts/session-start.md"):
            (scene.root / ".ai" / name).unlink()

    return scene.command(INIT, "policy.yaml", ".claude/hooks", name="`init`, 5 providers", prepare=prepare, once=once)


def _init_local(scene, once):
    """The shared layer is put aside meanwhile, since a repository that has one needs no other."""
    shared, aside = scene.root / ".ai", scene.lab.kept / "layer-aside"

    def prepare():
        scene.majordomus("remove")
        if shared.exists():
            shutil.rmtree(aside, ignore_errors=True)
            shared.rename(aside)

    def restore(_):
        scene.majordomus("remove")
        aside.rename(shared)
        scene.majordomus("generate")

    return scene.command(["init", "--local"], "policy.yaml", prepare=prepare, verify=restore, once=once)


def _import(scene):
    original, copy = scene.root / ".cursor/rules/by-hand.mdc", scene.root / ".ai/repo/rules/by-hand.md"

    def prepare():
        original.write_text("---\nglobs: docs/**\nalwaysApply: false\n---\nWrite plainly.\n")

    def verify(_):
        require(copy.exists(), "the rule was not imported")
        copy.unlink()
        original.unlink()
        scene.majordomus("generate")

    return scene.command(["import"], name="`import`, one rule", prepare=prepare, verify=verify)


def _continuity(scene):
    remote = scene.lab.scratch / "remote.git"
    shutil.rmtree(remote, ignore_errors=True)
    scene.git("init", "--quiet", "--bare", remote)

    def call(verb, gauge=()):
        return scene.majordomus("continuity", verb, "--remote", str(remote), gauge=gauge)

    def row(verb, expected, prepare=None):
        return Case(f"`continuity {verb}`", lambda gauge: call(verb, gauge), expected, repo=scene, prepare=prepare)

    yield row("unpublish", "Deleted", lambda: call("publish"))
    yield row("publish", "records published", lambda: call("unpublish"))
    yield row("resume", "other clone")
    yield row("sync", "other clone")
