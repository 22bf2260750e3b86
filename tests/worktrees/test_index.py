"""Each checkout's number, and the folder and name of a `.bare` project."""

import re
from concurrent.futures import ThreadPoolExecutor

from tests.support import Repo
from tests.worktrees.steps import create, listed


def index(checkout, shell="bash"):
    exported = checkout.run("env", "export", "--shell", shell).out
    return int(re.search(r"MAJORDOMUS_WORKTREE_INDEX[= ](\d+)", exported)[1])


def test_it_is_stable_and_used_again_after_removal(repo):
    first, plain = create(repo, "a"), repo.worktree("plain")
    assert [index(repo), index(first), index(plain, "fish")] == [0, 1, 2]
    repo.git("worktree", "remove", first.root)
    repo.git("worktree", "move", plain.root, f"{plain.root}-moved")
    create(repo, "c")
    assert listed(repo, "index") == {"main": 0, "c": 1, "plain": 2}


def test_many_at_once_get_one_each(repo):
    checkouts = [repo.worktree(f"w{number}") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(index, checkouts)) == list(range(1, 9))


def test_one_who_cannot_write_gets_the_number_that_is_stored_later(repo):
    older, newer = repo.worktree("b"), repo.worktree("a")
    with newer.read_only(repo / ".git/worktrees/a"), newer.read_only(repo.state):
        assert index(newer) == 2
    assert [index(older), index(newer)] == [1, 2]


def test_the_dot_bare_layout(repo, tmp_path):
    repo.policy("project: {}")
    repo.commit()
    repo.git("clone", "-q", "--bare", ".", tmp_path / "shop/.bare")
    project = Repo(tmp_path / "shop")
    project.write({".git": "gitdir: ./.bare\n"})
    project.git("worktree", "add", "-q", "main")
    main = Repo(project / "main")
    made = create(main, "feat/x")
    assert made.root == project / "feat/x" and made.json("env", "status")["project"] == "shop"
    assert "briefing for shop." in made.run("context").out
    assert listed(main, "progress") == {"main": "trunk", "feat/x": "new"}
    made.write({"a": "a"})
    made.commit()
    main.git("merge", "-q", "feat/x")
    main.run("worktree", "prune")
    assert sorted(path.name for path in project.root.iterdir()) == [".bare", ".git", "main"]
