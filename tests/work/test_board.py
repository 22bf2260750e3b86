import shutil

import pytest

from tests.support import Repo


def test_one_board_across_worktrees_with_the_reader_marked(repo):
    other = repo.worktree("other")
    first = repo.session("first")
    first.announce("Docs", "docs")
    first.edit("docs/guide.md")
    overlaps = other.session("second", "codex").announce("Guide", "docs/guide.md")["overlaps"]
    assert {(one["other"]["peer"], one["other"]["by"]) for one in overlaps} == {
        ("claude-code:first", "scope"),
        ("claude-code:first", "edit"),
    }
    repo.session("silent", "gemini")
    keys = ("session", "worktree", "branch", "intent", "scope", "edited", "you")
    assert [[peer[key] for key in keys] for peer in other.json("peers", session="first")["peers"]] == [
        ["first", str(repo.root), "main", "Docs", ["docs"], ["docs/guide.md"], True],
        ["second", str(other.root), "other", "Guide", ["docs/guide.md"], [], False],
        ["silent", str(repo.root), "main", None, [], [], False],
    ]
    assert "silent: nothing announced" in repo.run("peers").out


def test_a_scope_is_typed_from_the_current_folder(repo):
    typed = ["./app.py", "sub/", "*.py", "../docs//", ".", repo / "lib", "conf/*.d/"]
    task = repo.json("announce", "x", "--scope", *typed, folder="src")["task"]
    assert task["scope"] == ["docs", "lib", "src", "src/*.py", "src/app.py", "src/conf/*.d/**", "src/sub"]
    assert repo.json("announce", "y")["task"] == task | {"intent": "y"}
    for wrong, message in (("..", "outside this checkout"), ("a\nb", "is no path"), ("{a,b}" * 9, "alternatives")):
        assert message in repo.refusal("announce", "x", "--scope", wrong)


def test_a_refused_announcement_leaves_no_peer(repo):
    assert "needs a scope" in repo.refusal("announce", "x")
    assert "no session is named 'typo'" in repo.refusal("announce", "x", "--scope", "src", session="typo")
    assert not repo.peers()


def test_a_file_that_both_have_edited_is_one_overlap(repo):
    first = repo.session("first")
    first.announce("x", "src")
    first.edit("src/app.py")
    repo.worktree("other").session("second").edit("src/app.py")
    assert [(one["one"]["by"], one["other"]["by"]) for one in repo.json("peers")["overlaps"]] == [("edit", "edit")]


def test_a_glob_does_not_reach_into_a_file(repo):
    repo.session("a").announce("Python", "**/*.py")
    assert not repo.session("b").announce("Guide", "docs/guide.md")["overlaps"]


def test_a_killed_agent_is_detached_at_the_next_read(repo, sleepers):
    agent = sleepers.start()
    repo.session("s", pid=agent.pid)
    repo.sql("UPDATE sessions SET seen_at = 1")
    assert repo.peers()["s"]["attached"]
    agent.kill()
    agent.wait()
    assert repo.peers()["s"]["left"] == "died"


def test_without_a_process_of_its_own_it_is_the_time_limit(repo):
    session = repo.session("s", "codex")
    repo.sql("UPDATE sessions SET owns_process = 0, seen_at = seen_at - 7300")
    assert repo.peers()["s"]["status"] == "idle", "silence between turns says nothing"
    repo.sql("UPDATE sessions SET status = 'working'")
    assert repo.peers()["s"]["left"] == "timed out"
    session.hook("prompt")
    assert repo.peers()["s"]["attached"]


def test_an_unattended_claim_expires_and_the_task_is_still_offered(repo):
    session, other = repo.session("s"), repo.worktree("other").session("other")
    session.announce("THE-TASK", "src")
    assert "is working on task 1" in repo.refusal("announce", "--task", 1, session="other")
    session.hook("end")
    assert other.announce("mine", "src")["overlaps"]
    repo.sql("UPDATE tasks SET attended_at = attended_at - 241 * 60")
    assert not other.announce("mine", "src")["overlaps"]
    heir = repo.session("heir")
    assert "majordomus announce --task 1" in heir.briefing
    assert repo.json("announce", "--task", 1, session="heir")["overlaps"]
    assert (repo.peers()["heir"]["intent"], repo.json("peers")["tasks"]) == ("THE-TASK", [])


@pytest.mark.parametrize(
    ("provider", "variables"),
    [
        ("claude-code", {"CLAUDE_CODE_SESSION_ID": "s"}),
        ("codex", {"CODEX_SESSION_ID": "s"}),
        ("gemini", {"GEMINI_CLI": "1"}),
    ],
)
def test_a_command_finds_its_session(repo, provider, variables):
    repo.session("s", provider)
    assert [peer["you"] for peer in repo.json("peers", env=variables)["peers"]] == [True]
    assert [peer["you"] for peer in repo.json("peers")["peers"]] == [False]


def test_a_worktree_deleted_by_hand(repo, sleepers):
    other, agent = repo.worktree("other"), sleepers.start()
    other.session("s", pid=agent.pid).edit("src/app.py")
    shutil.rmtree(other.root)
    assert repo.session("here").edit("src/app.py") == ("", True)
    assert [one["exists"] for one in repo.json("worktree")["worktrees"]] == [True, False]
    repo.run("check", "--overlap")
    agent.kill()
    agent.wait()
    assert not repo.peers()["s"]["attached"]
    repo.run("worktree", "remove", "other")


def test_a_bare_repository_with_worktrees(repo, tmp_path):
    repo.git("clone", "-q", "--bare", ".", tmp_path / "shop.git")
    Repo(tmp_path / "shop.git").git("worktree", "add", "-q", tmp_path / "main", "main")
    main = Repo(tmp_path / "main")
    other = Repo(main.run("worktree", "create", "other").out.strip())
    assert other.root == tmp_path / "shop-wt/other"
    main.session("a").edit("src/app.py")
    assert "claude-code:a" in other.session("b").edit("src/app.py")[0]
    assert [one["peers"] for one in other.json("worktree")["worktrees"]] == [["claude-code:a"], ["claude-code:b"]]


def test_a_submodule_has_a_board_of_its_own(repo, tmp_path):
    repo.git("clone", "-q", ".", tmp_path / "library")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "library", "vendor")
    inner = Repo(repo / "vendor")
    inner.session("inner")
    repo.session("outer").edit("vendor/src/app.py")
    assert (list(inner.peers()), list(repo.peers())) == (["inner"], ["outer"])
    assert [one["path"] for one in inner.json("worktree")["worktrees"]] == [str(inner.root)]
