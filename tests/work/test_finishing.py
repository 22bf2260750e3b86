"""`check`, `finish` and `worktree`."""

import pytest


def statuses(result):
    return {finding["check"]: finding["status"] for finding in result["findings"]}


def test_only_this_tasks_changes_count_against_its_scope(repo):
    repo.write({"dirty-before.txt": ""})
    session, peer = repo.session("s"), repo.session("peer")
    session.announce("mine", "src")
    peer.announce("theirs", "docs")
    peer.edit("unclaimed.txt")
    repo.write({"src/app.py": "x", "docs/guide.md": "x", "uv.lock": "x"})
    session.run("check")
    repo.write({"committed.txt": "x"})
    repo.commit()
    repo.write({"stray.txt": "x"})
    session.edit("docs/mine.md")
    report = session.run("check", code=1).out
    assert "outside src: committed.txt, docs/mine.md;" in report and "somebody has changed stray.txt," in report
    repo.run("check")


def test_overlap_finds_shell_edits_and_conflicts(repo):
    a, b = repo.worktree("a"), repo.worktree("b")
    a.run("check", "--overlap")
    for checkout in (a, b):
        checkout.write({"src/app.py": checkout.root.name})
        checkout.commit()
        checkout.write({"docs/guide.md": "by a shell"})
    report = a.run("check", "--overlap", code=1).out
    assert "both change docs/guide.md, src/app.py" in report and "would conflict in src/app.py\n" in report


def test_completed_must_be_earned_and_a_refusal_changes_nothing(repo):
    repo.policy("commands: {test: echo TEST-OUTPUT; test -e src/ok}", "verification: {commands: [test]}")
    session = repo.session("s")
    session.announce("task", "src")
    session.run("question", "add", "Which?")
    session.edit("stray.txt")
    refused = repo.json("finish", "--outcome", "completed", session="s", code=1)
    assert statuses(refused) == dict.fromkeys(("scope", "questions", "test"), "failed")
    assert repo.peers()["s"]["scope"] == ["src"]

    repo.run("question", "answer", 1, "That.")
    (repo / "stray.txt").rename(repo / "src/ok")
    done = session.run("finish", "--outcome", "completed")
    assert done.out.count("passed") == 3 and "\nTEST-OUTPUT\n" in done.err
    assert not repo.session("next").announce("free", "src")["overlaps"]
    assert "no open task" in repo.refusal("finish", "--outcome", "completed", session="s")


@pytest.mark.parametrize("outcome", ["partial", "blocked", "abandoned"])
def test_the_other_outcomes_need_only_a_handover(repo, outcome):
    repo.policy("commands: {test: touch ran; false}", "verification: {commands: [test]}")
    repo.run("announce", "by a person", "--scope", "src")
    assert "no handover" in repo.run("finish", "--outcome", outcome, code=1).out
    repo.run("handover", "--objective", "a", "--state", "b", "--next", "c")
    repo.run("finish", "--outcome", outcome)
    assert not (repo / "ran").exists() and not any(peer["attached"] for peer in repo.peers().values())


def test_the_checks_of_the_rules_that_apply_are_run(repo):
    repo.write(
        {
            ".ai/repo/rules/hard.md": "---\nclass: blocking\npaths: src\n"
            'check: test "$MAJORDOMUS_FILES" != src/app.py\n---\nx',
            ".ai/repo/rules/soft.md": "---\npaths: docs\ncheck: 'false'\n---\nx",
        }
    )
    repo.commit()
    repo.run("announce", "x", "--scope", ".")
    repo.write({"docs/guide.md": "x"})
    assert statuses(repo.json("check")) == {"scope": "passed", "questions": "passed", "rule soft": "warning"}
    repo.write({"src/app.py": "x"})
    for command in (["check"], ["finish", "--outcome", "completed"]):
        assert statuses(repo.json(*command, code=1))["rule hard"] == "failed"


def test_worktrees_are_listed_made_and_removed_only_when_nothing_is_lost(repo):
    repo.write({".gitignore": ".env\nbuild/\n.mcp.json\n"})
    repo.git("rm", "-q", "--cached", ".mcp.json")
    repo.commit()
    made = type(repo)(repo.run("worktree", "create", "feat/x").out.strip())
    assert str(made.root) == f"{repo.root}-wt/feat/x"
    assert made.read(".mcp.json") == repo.read(".mcp.json")
    made.commit()
    made.write({"new.txt": "", ".env": "KEY=1", "build/out": ""})
    session = made.session("s")
    listed = repo.json("worktree")["worktrees"][1]
    assert [listed[key] for key in ("branch", "ahead", "behind", "changed", "peers")] == [
        "feat/x",
        1,
        0,
        1,
        ["claude-code:s"],
    ]

    assert "claude-code:s is attached there; quit that agent" in repo.refusal("worktree", "remove", "feat/x")
    session.hook("end")
    for name, cause in (("new.txt", "uncommitted changes"), (".env", "ignored files")):
        assert f"{cause} would be lost ({name})" in repo.refusal("worktree", "remove", "feat/x")
        (made / name).unlink()
    made.git("switch", "-q", "--detach")
    made.commit()
    assert "1 commit on no branch would be lost" in repo.refusal("worktree", "remove", made.root)
    made.git("switch", "-q", "feat/x")
    repo.run("worktree", "remove", "feat/x")
    assert not made.root.parent.parent.exists()
    assert "not a valid branch name" in repo.refusal("worktree", "create", "../out")
    assert repo.run("worktree", "create", "feat/x").out.strip() == str(made.root)
