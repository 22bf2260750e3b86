"""The database's tables. Its version is the number of migrations applied; released ones never change.

Times are seconds since the epoch. `origin` is '' for this clone's records, else the publishing clone's id.
"""

from majordomus.state.search_schema import SEARCH_MIGRATION

AUTHORED_TABLES = ("tasks", "handovers", "decisions", "questions")
# The JSON columns of the authored tables, each with its empty value.
JSON_COLUMNS = {
    "dirty": "null",
    **dict.fromkeys(("changed_files", "after", "proves", "awaited", "rivals"), "[]"),
    **dict.fromkeys(("work", "stamps"), "{}"),
}
BEFORE_THE_PLAN = 2  # The last version whose tasks have their first shape.

MIGRATIONS = [
    """
    CREATE TABLE sessions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        provider TEXT NOT NULL,
        session TEXT NOT NULL,
        worktree TEXT NOT NULL,
        branch TEXT NOT NULL,
        head TEXT NOT NULL,
        process TEXT,
        owns_process INTEGER NOT NULL DEFAULT 0,
        task_id INTEGER,
        briefed INTEGER NOT NULL DEFAULT 0,
        owed_briefing TEXT,
        started_at REAL NOT NULL,
        seen_at REAL NOT NULL,
        ended_at REAL,
        end_reason TEXT,
        UNIQUE (session, provider)
    );
    CREATE INDEX sessions_by_end ON sessions (ended_at);
    CREATE INDEX sessions_by_task ON sessions (task_id) WHERE task_id IS NOT NULL;
    CREATE TABLE baselines (
        session_id INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
        branch TEXT NOT NULL,
        head TEXT NOT NULL,
        dirty TEXT NOT NULL,
        taken_at REAL NOT NULL
    );
    CREATE TABLE edits (
        session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        worktree TEXT NOT NULL,
        path TEXT NOT NULL,
        signature_before TEXT NOT NULL,
        edited_at REAL NOT NULL,
        PRIMARY KEY (session_id, path, worktree)
    ) WITHOUT ROWID;
    CREATE TABLE notices (
        session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        subject TEXT NOT NULL,
        untold TEXT,
        PRIMARY KEY (session_id, subject)
    ) WITHOUT ROWID;
    CREATE TABLE tasks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        origin TEXT NOT NULL DEFAULT '',
        uid TEXT NOT NULL,
        author TEXT NOT NULL,
        branch TEXT NOT NULL,
        created_at REAL NOT NULL,
        worktree TEXT NOT NULL DEFAULT '',
        head TEXT NOT NULL,
        dirty TEXT NOT NULL DEFAULT 'null',
        intent TEXT NOT NULL,
        attended_at REAL NOT NULL,
        finished_at REAL,
        outcome TEXT,
        UNIQUE (origin, uid)
    );
    CREATE INDEX tasks_by_outcome ON tasks (outcome, branch);
    CREATE TABLE claims (
        task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
        pattern TEXT NOT NULL,
        needle TEXT NOT NULL,
        claimed_at REAL NOT NULL,
        PRIMARY KEY (task_id, pattern)
    ) WITHOUT ROWID;
    CREATE TABLE handovers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        origin TEXT NOT NULL DEFAULT '',
        uid TEXT NOT NULL,
        author TEXT NOT NULL,
        branch TEXT NOT NULL,
        created_at REAL NOT NULL,
        session_id INTEGER,
        task_id INTEGER,
        worktree TEXT NOT NULL DEFAULT '',
        head TEXT NOT NULL,
        derived INTEGER NOT NULL,
        pushed INTEGER,
        settled TEXT,
        objective TEXT NOT NULL,
        current_state TEXT NOT NULL,
        next_action TEXT NOT NULL,
        changed_files TEXT NOT NULL,
        UNIQUE (origin, uid)
    );
    CREATE INDEX handovers_by_branch ON handovers (branch, derived, created_at);
    CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        origin TEXT NOT NULL DEFAULT '',
        uid TEXT NOT NULL,
        author TEXT NOT NULL,
        branch TEXT NOT NULL,
        created_at REAL NOT NULL,
        session_id INTEGER,
        what TEXT NOT NULL,
        why TEXT NOT NULL,
        UNIQUE (origin, uid)
    );
    CREATE INDEX decisions_by_time ON decisions (created_at);
    CREATE TABLE questions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        origin TEXT NOT NULL DEFAULT '',
        uid TEXT NOT NULL,
        author TEXT NOT NULL,
        branch TEXT NOT NULL,
        created_at REAL NOT NULL,
        session_id INTEGER,
        task_id INTEGER,
        question TEXT NOT NULL,
        answer TEXT,
        answered_by TEXT,
        answered_at REAL,
        UNIQUE (origin, uid)
    );
    CREATE INDEX questions_by_branch ON questions (branch, answered_at);
    CREATE TABLE runs (
        promise TEXT NOT NULL,
        digest TEXT NOT NULL,
        passed INTEGER NOT NULL,
        head TEXT NOT NULL,
        ran_at REAL NOT NULL,
        PRIMARY KEY (promise, digest)
    ) WITHOUT ROWID;
    CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        data TEXT NOT NULL,
        happened_at REAL NOT NULL
    );
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID
    """,
    """
    CREATE TABLE receipts (
        call_id TEXT PRIMARY KEY,
        text TEXT NOT NULL,
        denies INTEGER NOT NULL,
        given_at REAL NOT NULL
    ) WITHOUT ROWID
    """,
    """
    ALTER TABLE tasks ADD birth TEXT NOT NULL DEFAULT '';
    ALTER TABLE tasks ADD stamps TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE tasks ADD planned INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tasks ADD details TEXT NOT NULL DEFAULT '';
    ALTER TABLE tasks ADD after TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE tasks ADD parent TEXT;
    ALTER TABLE tasks ADD proves TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE tasks ADD begun_at REAL;
    ALTER TABLE tasks ADD verified INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tasks ADD work TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE tasks ADD landed_at REAL;
    ALTER TABLE tasks ADD awaited TEXT NOT NULL DEFAULT '[]';
    ALTER TABLE tasks ADD machine TEXT NOT NULL DEFAULT '';
    ALTER TABLE tasks ADD held_by TEXT NOT NULL DEFAULT '';
    ALTER TABLE tasks ADD rivals TEXT NOT NULL DEFAULT '[]';
    UPDATE tasks SET begun_at = created_at, machine = origin, verified = outcome IS 'completed';
    DROP INDEX tasks_by_outcome;
    CREATE INDEX tasks_by_outcome ON tasks (outcome, begun_at);
    CREATE INDEX tasks_by_uid ON tasks (uid);
    CREATE INDEX tasks_by_parent ON tasks (parent) WHERE parent IS NOT NULL;

    CREATE TABLE stints (
        session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        task_id INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
        intent TEXT NOT NULL,
        taken_at REAL NOT NULL,
        ended_at REAL,
        outcome TEXT,
        PRIMARY KEY (session_id, task_id)
    ) WITHOUT ROWID;
    CREATE INDEX stints_by_task ON stints (task_id);
    INSERT INTO stints (session_id, task_id, intent, taken_at, ended_at, outcome)
        SELECT s.id, t.id, t.intent, s.started_at, t.finished_at, t.outcome
        FROM sessions s JOIN tasks t ON t.id = s.task_id;
    UPDATE sessions SET task_id = NULL WHERE task_id IN (SELECT id FROM tasks WHERE outcome IS NOT NULL);

    ALTER TABLE baselines RENAME TO baselines_of_one_checkout;
    CREATE TABLE baselines (
        session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        worktree TEXT NOT NULL,
        branch TEXT NOT NULL,
        head TEXT NOT NULL,
        dirty TEXT NOT NULL,
        taken_at REAL NOT NULL,
        PRIMARY KEY (session_id, worktree)
    );
    INSERT INTO baselines (session_id, worktree, branch, head, dirty, taken_at)
        SELECT s.id, s.worktree, b.branch, b.head, b.dirty, b.taken_at
        FROM baselines_of_one_checkout b JOIN sessions s ON s.id = b.session_id;
    DROP TABLE baselines_of_one_checkout;
    ALTER TABLE edits ADD head TEXT NOT NULL DEFAULT '';

    ALTER TABLE questions ADD birth TEXT NOT NULL DEFAULT '';
    ALTER TABLE questions ADD stamps TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE questions ADD head TEXT NOT NULL DEFAULT '';
    ALTER TABLE questions ADD worktree TEXT NOT NULL DEFAULT '';
    ALTER TABLE questions ADD relayed INTEGER NOT NULL DEFAULT 0;

    ALTER TABLE decisions ADD birth TEXT NOT NULL DEFAULT '';
    ALTER TABLE decisions ADD stamps TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE decisions ADD head TEXT NOT NULL DEFAULT '';
    ALTER TABLE decisions ADD worktree TEXT NOT NULL DEFAULT '';
    ALTER TABLE decisions ADD pinned INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE decisions ADD replaces TEXT;
    ALTER TABLE decisions ADD retracted_at REAL;
    CREATE INDEX decisions_by_rank ON decisions (pinned, created_at);
    CREATE INDEX decisions_by_replaced ON decisions (replaces) WHERE replaces IS NOT NULL;

    ALTER TABLE handovers ADD birth TEXT NOT NULL DEFAULT '';
    ALTER TABLE handovers ADD stamps TEXT NOT NULL DEFAULT '{}';
    CREATE INDEX handovers_by_task ON handovers (task_id) WHERE task_id IS NOT NULL;
    -- A handover now has its task's outcome. Version 1 tied a person's to the task only by author and time.
    UPDATE handovers AS h SET task_id = (
        SELECT t.id FROM tasks t WHERE t.outcome IN ('partial', 'blocked') AND t.origin = h.origin
        AND t.branch = h.branch AND h.created_at BETWEEN t.created_at AND t.finished_at
        AND h.author IN (t.author, 'a person')
    ) WHERE task_id IS NULL AND settled IS NOT NULL;
    UPDATE handovers SET settled = NULL WHERE task_id IN (SELECT id FROM tasks);
    UPDATE tasks AS t SET branch = coalesce(
        (SELECT h.branch FROM handovers h WHERE h.task_id = t.id ORDER BY h.created_at DESC), branch
    ) WHERE outcome IS NOT 'completed';
    -- It could not reopen a task, so work went on as a new one with the same intent.
    UPDATE tasks AS t SET outcome = 'abandoned' WHERE outcome IN ('partial', 'blocked') AND EXISTS (
        SELECT 1 FROM tasks later WHERE later.intent = t.intent AND later.branch = t.branch AND later.id > t.id
    );
    -- It offered a checkout's newest handover only, so older ones with no task were replaced.
    UPDATE handovers AS h SET settled = 'superseded' WHERE task_id IS NULL AND settled IS NULL AND EXISTS (
        SELECT 1 FROM handovers later WHERE later.branch = h.branch AND later.derived = 0
        AND later.created_at > h.created_at AND later.worktree = h.worktree
    )
    """,
    """
    CREATE TABLE histories (
        uid TEXT PRIMARY KEY,
        sources TEXT NOT NULL,
        versions TEXT NOT NULL,
        taken TEXT NOT NULL,
        relieved TEXT NOT NULL,
        noted TEXT NOT NULL,
        latest REAL NOT NULL
    ) WITHOUT ROWID
    """,
    """
    ALTER TABLE tasks ADD reserved_for TEXT NOT NULL DEFAULT '';
    ALTER TABLE tasks ADD setback TEXT NOT NULL DEFAULT ''
    """,
    """
    CREATE TABLE outcomes (
        promise TEXT NOT NULL,
        digest TEXT NOT NULL,
        passed INTEGER NOT NULL,
        head TEXT NOT NULL,
        ran_at REAL NOT NULL,
        run_id INTEGER,
        PRIMARY KEY (promise, digest)
    ) WITHOUT ROWID;
    INSERT INTO outcomes (promise, digest, passed, head, ran_at) SELECT promise, digest, passed, head, ran_at FROM runs;
    DROP TABLE runs;
    CREATE TABLE runs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        name TEXT NOT NULL,
        command TEXT NOT NULL,
        purpose TEXT NOT NULL,
        author TEXT NOT NULL,
        worktree TEXT NOT NULL,
        tree TEXT NOT NULL,
        started_at REAL NOT NULL,
        state TEXT NOT NULL,
        exit_code INTEGER,
        timed_out INTEGER NOT NULL,
        tree_after TEXT NOT NULL,
        ended_at REAL
    )
    """,
    """
    CREATE INDEX handovers_by_uid ON handovers (uid);
    CREATE INDEX decisions_by_uid ON decisions (uid);
    CREATE INDEX questions_by_uid ON questions (uid);
    CREATE INDEX questions_by_answer ON questions (answered_at)
    """,
    """
    ALTER TABLE sessions ADD status TEXT NOT NULL DEFAULT 'unknown';
    ALTER TABLE sessions ADD status_reason TEXT NOT NULL DEFAULT '';
    ALTER TABLE sessions ADD status_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE sessions ADD awaited TEXT NOT NULL DEFAULT '';
    ALTER TABLE sessions ADD transcript TEXT NOT NULL DEFAULT '';
    ALTER TABLE sessions ADD address TEXT NOT NULL DEFAULT '';
    ALTER TABLE edits ADD subagent TEXT NOT NULL DEFAULT '';
    ALTER TABLE handovers ADD private INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE subagents (
        session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        name TEXT NOT NULL,
        started_at REAL NOT NULL,
        is_named INTEGER NOT NULL,
        task_before TEXT NOT NULL,
        PRIMARY KEY (session_id, name)
    ) WITHOUT ROWID;
    CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        author TEXT NOT NULL,
        text TEXT NOT NULL,
        created_at REAL NOT NULL,
        session_id INTEGER,
        task_id INTEGER,
        question_id INTEGER,
        wakes INTEGER NOT NULL,
        uid TEXT NOT NULL,
        characters_told INTEGER NOT NULL,
        woke_at REAL,
        delivered_at REAL,
        delivered_to TEXT NOT NULL
    );
    CREATE INDEX messages_by_delivery ON messages (delivered_at);
    CREATE INDEX messages_by_question ON messages (question_id) WHERE question_id IS NOT NULL;
    CREATE TABLE tool_calls (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
        call TEXT NOT NULL,
        kind TEXT NOT NULL,
        subagent TEXT NOT NULL,
        mentions TEXT NOT NULL,
        worktree TEXT NOT NULL,
        started_at REAL NOT NULL,
        ended_at REAL,
        removes INTEGER NOT NULL DEFAULT 0,
        brings_in INTEGER NOT NULL DEFAULT 0,
        judges_work INTEGER NOT NULL DEFAULT 0,
        has_waited INTEGER NOT NULL DEFAULT 0,
        is_cut_off INTEGER NOT NULL DEFAULT 0,
        needs_look INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX tool_calls_by_session ON tool_calls (session_id, ended_at);
    CREATE INDEX tool_calls_to_look_at ON tool_calls (worktree) WHERE needs_look
    """,
    SEARCH_MIGRATION,
]
