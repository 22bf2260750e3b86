"""The migration that makes the search index. Triggers keep it current, whoever writes and by whatever path.

The index only repeats what other tables hold, so it can be made again at any time. Once released, the SQL made
here must stay as it is, like any migration.
"""

from typing import Literal, NamedTuple

Kind = Literal["session", "task", "handover", "decision", "question"]

# Thai, Lao, Khmer, Chinese and Japanese put no space between words, so each of their characters counts as one.
UNSPACED = (
    "\u0e00-\u0eff\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
# An entry's key is the record's time, id and kind, from the high bits down. So the index is in order of time.
KIND_BITS, ID_BITS = 3, 27


class Source(NamedTuple):
    """`watched` are the values whose change alters the entry. A hook within a turn changes none of them."""

    table: str
    time: str
    watched: tuple[str, ...]
    more: str = "''"  # SQL for the words that other tables hold.


SOURCES: dict[Kind, Source] = {
    "session": Source(
        "sessions",
        "started_at",
        ("provider", "session", "branch"),
        "provider || ':' || substr(session, -8) || ' ' ||"
        " ifnull((SELECT group_concat(intent, ' ') FROM stints WHERE session_id = sessions.id), '')",
    ),
    "task": Source(
        "tasks",
        "created_at",
        ("intent", "details", "author", "branch"),
        "ifnull((SELECT group_concat(pattern, ' ') FROM claims WHERE task_id = tasks.id), '')",
    ),
    "handover": Source(
        "handovers",
        "created_at",
        ("objective", "next_action", "current_state", "author", "branch"),
        "ifnull((SELECT group_concat(value, ' ')"
        " FROM json_each(iif(json_valid(changed_files), changed_files, '[]'))), '')",
    ),
    "decision": Source("decisions", "created_at", ("what", "why", "author", "branch")),
    "question": Source("questions", "created_at", ("question", "answer", "author", "branch")),
}
KINDS = list(SOURCES)

# The tokenizer cannot be told of `UNSPACED`, so a text is halved until each such character stands alone.
_TABLES = f"""
    CREATE VIRTUAL TABLE search USING fts5(words, tokenize = 'unicode61 remove_diacritics 2', columnsize = 0);
    CREATE VIEW search_intake (key, words) AS SELECT 0, '';
    CREATE TRIGGER search_takes INSTEAD OF INSERT ON search_intake BEGIN
        DELETE FROM search WHERE rowid = new.key;
        INSERT INTO search (rowid, words) VALUES (new.key, iif(new.words NOT GLOB '*[{UNSPACED}]*', new.words, (
            WITH RECURSIVE pieces (start, piece) AS (
                SELECT 0, new.words UNION ALL
                SELECT start + half * (length(piece) / 2),
                    iif(half, substr(piece, length(piece) / 2 + 1), substr(piece, 1, length(piece) / 2))
                FROM pieces, (SELECT 0 AS half UNION ALL SELECT 1)
                WHERE length(piece) > 1 AND piece GLOB '*[{UNSPACED}]*' ORDER BY 1
            )
            SELECT group_concat(iif(piece GLOB '[{UNSPACED}]', ' ' || piece || ' ', piece), '')
            FROM pieces WHERE length(piece) = 1 OR piece NOT GLOB '*[{UNSPACED}]*'
        )));
    END;
"""


def _key(kind: Kind, row: str) -> str:
    time = f"CAST({row}.{SOURCES[kind].time} AS INTEGER)"
    return f"({time} << {ID_BITS + KIND_BITS}) | ({row}.id << {KIND_BITS}) | {KINDS.index(kind)}"


def _enter(kind: Kind, condition: str) -> str:
    return f"INSERT INTO search_intake SELECT key, words FROM search_of_{SOURCES[kind].table} WHERE {condition};"


def _following(kind: Kind) -> str:
    table, time, watched, more = SOURCES[kind]
    words = " || ' ' || ".join([*(f"ifnull({column}, '')" for column in watched), more])
    columns = [*watched, time, *(["changed_files"] if kind == "handover" else [])]
    differs = " OR ".join(f"new.{column} IS NOT old.{column}" for column in columns)
    enter, leave = _enter(kind, "id = new.id"), f"DELETE FROM search WHERE rowid = {_key(kind, 'old')};"
    return f"""
    CREATE VIEW search_of_{table} (id, key, words) AS SELECT id, {_key(kind, table)}, {words} FROM {table};
    CREATE TRIGGER search_new_{kind} AFTER INSERT ON {table} BEGIN {enter} END;
    CREATE TRIGGER search_changed_{kind} AFTER UPDATE OF {", ".join(columns)} ON {table} WHEN {differs}
    BEGIN {leave} {enter} END;
    CREATE TRIGGER search_gone_{kind} AFTER DELETE ON {table} BEGIN {leave} END;
    """


# A scope is stamped once when all its claims are in. A trigger on each claim would index the task for each.
_FOLLOWING_THE_REST = f"""
    CREATE TRIGGER search_changed_scope AFTER UPDATE OF stamps ON tasks
    WHEN json_extract(new.stamps, '$.scope') IS NOT json_extract(old.stamps, '$.scope')
    BEGIN {_enter("task", "id = new.id")} END;
    CREATE TRIGGER search_new_stint AFTER INSERT ON stints BEGIN {_enter("session", "id = new.session_id")} END;
    CREATE TRIGGER search_changed_stint AFTER UPDATE OF intent ON stints
    BEGIN {_enter("session", "id = new.session_id")} END;
    CREATE TRIGGER search_gone_stint AFTER DELETE ON stints BEGIN {_enter("session", "id = old.session_id")} END;
"""
FILLING = "".join(_enter(kind, "1 ORDER BY key") for kind in KINDS)  # FTS5 writes out all it has at a lower key.
SEARCH_MIGRATION = _TABLES + "".join(map(_following, KINDS)) + _FOLLOWING_THE_REST + FILLING


def is_of_the_index(table: str) -> bool:
    """FTS5 keeps it in several tables, whose names start with its own."""
    return table.partition("_")[0] == "search"
