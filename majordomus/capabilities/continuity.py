"""Carrying records between machines, and taking one back."""

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import TYPED, capability
from majordomus.continuity import publishing, resuming
from majordomus.lifecycle import forgetting
from majordomus.lifecycle.sending import send_answers
from majordomus.lifecycle.waking import wake_recipients
from majordomus.notes import questions


@capability("network", TYPED)
def publish(call: Call, remote: str | None, *, every_branch: bool, dry_run: bool = False) -> publishing.Publication:
    """Push this clone's records to its own ref."""
    return publishing.publish(call.space, remote, every_branch=every_branch, dry_run=dry_run)


@capability("network", TYPED)
def resume(call: Call, remote: str | None) -> resuming.Resumption:
    """Fetch what other clones have published."""
    waiting = questions.unanswered(call.space.db)
    result = resuming.resume(call.space, remote)
    with call.space.db as db:
        now = (questions.QUESTIONS.by_id(db, before.id) for before in waiting)
        sent = send_answers(db, [question for question in now if question and question.answer])
    wake_recipients(call.space, sent)
    return result


@capability("network", TYPED)
def unpublish(call: Call, remote: str | None) -> publishing.Withdrawal:
    """Delete this clone's ref from the remote."""
    return publishing.unpublish(call.space, remote)


@capability("state", TYPED)
def forget(call: Call, kind: str, id: int) -> forgetting.Forgotten:
    """Remove a record here, and from the next publish."""
    return forgetting.forget(call.space, kind, id)
