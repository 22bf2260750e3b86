"""One search over everything that is remembered."""

import contextlib
import sqlite3

from majordomus.notes.decisions import Choice, decide, set_pin
from majordomus.search.finding import find
from majordomus.search.snippets import marked, snippet
from majordomus.state.schema import MIGRATIONS
from tests.work.remotes import exchange, workspace

FINDS = {
    'Say "no" to floats AND doubles': ['"no', "AND", "floats AND", "-floats", "doub*", "(say)", "no * say"],
    "Keep src/billing.py or key:value_pairs": ["src/billing.py", "billing.py", "src/bill", "key:value", "pairs"],
    "Le Café de ŽOFIE, Привет": ["cafe", "CAFÉ", "cafe\u0301", "zof", "привет"],
    "新しいAPIで金額はセントで保存する": ["金額", "セント", "api", "額", "APIで金額", "保存\u3000金額"],
    "退款需要经理批准": ["经理", "退款 批准"],
}


def hits(repo, *words):
    return {(hit["kind"], hit["id"]) for hit in repo.json("search", *words)["hits"]}


def test_the_query_is_text_in_any_script(repo):
    space = workspace(repo)
    for what in FINDS:
        decide(space, None, Choice(what, "x"))
    for what, queries in FINDS.items():
        for query in queries:
            assert [record.what for _, record in find(space.db, query, None, 1, 10).hits] == [what], query
            assert any(is_found for _, is_found in marked(what, query)), query
    for query in ("*", '"', "-", "floats OR cafe", "NEAR(a b)", "words:floats", "理经", "\0", "oats"):
        assert not find(space.db, query, None, 1, 10).hits, query
    assert snippet(f"{'far ' * 99}Café{' on' * 99}", "cafe", 60) == f"…{'far ' * 9}Café{' on' * 6} o…"


def test_every_kind_is_found_as_it_is_now_also_from_a_sandbox(repo):
    agent = repo.session("s")
    agent.announce("Refunds", "lib/money.py")
    agent.edit("src/réglé.py")
    agent.hand_over("Test refunds")
    agent.run("decision", 'Refunds are "final"\x1b[2J', "--why", "x")
    agent.run("question", "add", "Refund twice?")
    assert hits(repo, "refund") == {(kind, 1) for kind in ("session", "task", "handover", "decision", "question")}
    assert hits(repo, "lib/money.py") == {("task", 1)} and hits(repo, "src/regle.py") == {("handover", 1)}
    agent.announce("Invoices", "lib/paper.py")
    repo.run("question", "answer", 1, "Never")
    repo.run("decision", "--retract", 1)
    assert hits(repo, "never") == {("question", 1)} and ("session", 1) in hits(repo, "invoices")
    assert hits(repo, "paper") == {("task", 1)} and not hits(repo, "money")
    with repo.read_only(repo.state):
        out = repo.run("search", "refund", "--kind", "decision").out
    assert "retracted)" in out and r"\"final\"" in out and "\x1b" not in out and "Handover 1" not in out
    repo.sql("DELETE FROM sessions")
    assert repo.json("search", "invoices")["counts"]["session"] == 0


def test_hooks_within_a_turn_leave_the_index_alone(repo):
    agent = repo.session("s")
    agent.announce("x", "src")
    before = repo.sql("SELECT * FROM search_data")
    agent.hook("prompt")
    agent.edit("src/app.py")
    assert repo.sql("SELECT * FROM search_data") == before


def test_a_forgotten_record_leaves_no_term(repo):
    repo.session("s").announce("Zzyzxquokka", "src")
    repo.run("decision", "kept", "--why", "x")
    assert b"zyzxquokka" in b"".join(block for (block,) in repo.sql("SELECT block FROM search_data"))
    repo.run("forget", "task", 1)
    assert not [path for path in repo.state.rglob("*") if path.is_file() and b"zyzxquokka" in path.read_bytes()]
    assert hits(repo, "kept") == {("decision", 1)}


def test_a_database_of_the_first_release_is_searched_and_paged(repo):
    repo.state.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(repo.state / "state.db")) as db, db:
        db.executescript(f"{';'.join(MIGRATIONS[:2])}; PRAGMA user_version = 2")
        insert = (
            "INSERT INTO decisions (uid, author, branch, created_at, what, why) VALUES (?, 'a', 'main', ?, 'old', '')"
        )
        db.executemany(insert, [(str(number), 1000 - number) for number in range(12)])
    assert "Page 1 of 2" in repo.run("search", "old").out
    repo.run("decision", "new", "--why", "x")
    assert [hit["id"] for hit in repo.json("search", "old", "--page", 2)["hits"]] == [11, 12]


def test_fetched_records_are_found_and_a_pin_travels_both_ways(clones):
    a, b = clones
    a.run("decision", "Cents", "--why", "x")
    a.run("task", "add", "Later", "--scope", "lib/money.py")
    exchange(a, b)
    assert hits(b, "cents") == {("decision", 1)} and hits(b, "money") == {("task", 1)}
    for here, there, pinned in ((b, a, True), (a, b, False)):
        set_pin(workspace(here), None, 1, pinned=pinned)
        exchange(here, there)
        assert there.json("decision")["decisions"][0]["pinned"] is pinned
