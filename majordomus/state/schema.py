"""The database's tables. Its version is the number of migrations applied; released ones never change.

Times are seconds since the epoch. `origin` is '' for this clone's records, else the publishing clone's id.
"""

AUTHORED_TABLES = ("tasks", "handovers", "decisions", "questions")
JSON_COLUMNS = {"changed_files": "[]", "dirty": "null"}  # Those of authored tables, each with its empty value.
DAMAGE_FACT = "damage"  # Set by a repair, and dropped once a briefing has told of it.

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
]
