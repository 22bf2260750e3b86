import pytest

from majordomus.layer.rules import parse_rule

RULES = ".ai/repo/rules"


@pytest.mark.parametrize(
    "paths",
    [
        "*.sql, db/{a,b}/**",
        "'*.sql,db/{a,b}/**'",
        "[*.sql, db/{a,b}/**]  # bare",
        '["*.sql", "db/{a,b}/**"]',
        "\n  - *.sql\n  - db/{a,b}/**",
    ],
)
def test_paths_as_people_write_them(paths):
    rule = parse_rule("a.md", f"---\npaths: {paths}\nversion: 1.10\nx-team: {{a: b}}\n---\nText")
    assert (rule.paths, rule.header.version) == (["*.sql", "db/{a,b}/**"], "1.10")
    assert [rule.applies_to(path) for path in ("deep/x.sql", "db/b/c", "db/c/d")] == [True, True, False]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ("id: a", f"{RULES}/b.md: the id 'a' is also that of {RULES}/a.md"),
        ("id: c", f"{RULES}/a.md: depends_on: no rule has the id 'b'"),
        ("version: 2", f"{RULES}/b.md is at version 2, not 1"),
        ("depends_on: [a@1]", f"{RULES}/a.md -> {RULES}/b.md -> {RULES}/a.md"),
        ("class: blockin", f"{RULES}/b.md:2: class cannot be 'blockin'; did you mean 'blocking'?"),
        ("path: src", "did you mean 'paths'?"),
    ],
)
def test_an_error_names_the_files(repo, other, message):
    repo.write({f"{RULES}/a.md": "---\ndepends_on: [b@1]\n---\nA", f"{RULES}/b.md": f"---\n{other}\n---\nB"})
    assert message in repo.refusal("generate")


def test_listing_and_showing(repo):
    repo.write(
        {
            f"{RULES}/plain.md": "\ufeffBe brief, café.\r\n",
            f"{RULES}/empty.md": "",
            f"{RULES}/sub/py.md": "---\npaths: src/*.py\nx-majordomus: {tests: [t.sh]}\ntitle: Python\n---\nTyped.",
            f"{RULES}/old.md": "---\nstatus: deprecated\n---\nOld.",
        }
    )

    def listed(*options, **where):
        return [rule["id"] for rule in repo.json("rules", "list", *options, **where)["rules"]]

    assert listed() == ["empty", "old", "plain", "sub/py"]
    assert listed("--for", "app.py", folder="src") == ["empty", "plain", "sub/py"]
    assert listed("--for", "app.py") == ["empty", "plain"]
    shown = repo.json("rules", "show", "sub/py@1")
    assert (shown["text"], shown["tests"]) == ("# Python\n\nTyped.", ["t.sh"])
    assert repo.run("rules", "show", "plain").out.endswith("\nBe brief, café.\n")
