"""What each of the Cockpit's badges means."""

_MEANINGS = {
    "status": {
        "working": "It is in a turn.",
        "waiting": "It waits for a person.",
        "idle": "Its turn has ended.",
        "stalled": "A usage limit or an API error has stopped it.",
        "unknown": "Nothing shows what it is doing.",
    },
    "session": {
        "attached": "Its agent is running.",
        "ended": "Its agent said that it was ending.",
        "died": "Its process went without a word.",
        "timed out": "Nothing was heard from it for too long.",
    },
    "task": {
        "waiting": "A task that it comes after, or one of its children, has not landed.",
        "ready": "It waits for nothing, and nobody has begun it.",
        "active": "A session has it.",
        "paused": "It was begun, and nobody has it.",
        "blocked": "It was stopped until an answer or another task arrives.",
        "done": "It is completed, and the trunk does not have it yet.",
        "landed": "The trunk has it.",
        "dropped": "It was given up.",
        "unverified": "Its session ended with all its work committed, and no check was run.",
        "expired": "Nobody has attended it for so long that its paths are free again.",
    },
    "outcome": {
        "completed": "Its task was finished.",
        "partial": "Its task was left for another session.",
        "blocked": "Its task was stopped until an answer or another task arrives.",
        "abandoned": "Its task was given up.",
        "released": "Its task was released, for another session to take.",
        "superseded": "A later handover has replaced it.",
        "taken over": "Its task went to another session.",
        "left": "It went on to another task.",
    },
    "label": {
        "exact": "Git is where it was when this was written.",
        "advanced": "Commits have been added since this was written.",
        "diverged": "The commit that this was written at is no longer in the branch's history.",
        "different_context": "This was written on another branch.",
        "unknown": "It does not say which commit it was written at.",
        "missing": "Its file has gone.",
        "rebased": "The branch was rebased, and has the same changes.",
    },
    "note": {
        "derived": "Majordomus wrote it, for a session that left none.",
        "pinned": "Briefings give it before the others.",
        "replaced": "A later decision has taken its place.",
        "retracted": "It was withdrawn, and briefings leave it out.",
        "never landed": "Its branch was deleted without landing, so briefings leave it out.",
    },
    "message": {
        "waiting": "The agent has not received it yet.",
        "waking": "The agent is being woken to receive it.",
        "delivered": "The agent has received it.",
    },
    "run": {
        "running": "Its command has not ended.",
        "passed": "Its command ended with status 0.",
        "failed": "Its command ended with another status, or ran out of time.",
        "cancelled": "Somebody stopped it.",
        "lost": "Whoever started it went away before it ended.",
    },
    "evidence": {
        "proven": "Its test has passed with its files as they are now.",
        "failing": "Its test has failed with its files as they are now.",
        "stale": "Its files have changed since its test last ran.",
        "not_run": "Its test has never been recorded.",
        "dangling": "It names a file or a test that has gone.",
    },
    "worktree": {
        "trunk": "This checkout has the trunk, where work lands.",
        "new": "Nothing has been committed here yet.",
        "unlanded": "It has commits that the trunk lacks.",
        "landed": "The trunk has all its work.",
        "unknown": "Git could not say whether its work has landed.",
        "missing": "Its folder has gone.",
        "changed": "It has uncommitted changes.",
        "safe": "Removing it would lose nothing.",
    },
    "rule": {
        "blocking": "A failed check of this rule stops `finish` and `land`.",
        "advisory": "Agents are given it, and nothing enforces it.",
        "draft": "It is not given to any agent yet.",
        "deprecated": "It is no longer given to any agent.",
    },
    "finding": {
        "passed": "Nothing is wrong here.",
        "warning": "It works, and something could be better.",
        "failed": "Something is broken.",
    },
    "route": {"GET": "It changes nothing.", "POST": "It writes to the repository's notes."},
}


def meaning_of(kind: str, word: str) -> str:
    return _MEANINGS[kind][word]
