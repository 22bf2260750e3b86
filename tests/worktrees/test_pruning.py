"""Which checkouts have landed, and which of those go."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.plan.steps import add, complete, squash, states
from tests.support import Repo, eventually
from tests.worktrees.steps import create, listed, merged, with_work


def prune(repo, *options):
    return repo.run("worktree", "prune", *options).out


def test_only_landed_ones_go_and_their_branches_stay(repo):
    caught_up, discarded = create(repo, "caught-up"), with_work(repo, "discarded")
    rebased, went_on, after_squash = (with_work(repo, name) for name in ("rebased", "went-on", "after-squash"))
    create(went_on, "stacked")
    merged(repo, "merged")
    with_work(repo, "open")
    rebased.git("rebase", "-q", "main")
    repo.git("merge", "-q", "rebased")
    squash(repo, "went-on")
    squash(repo, "after-squash")
    went_on.write({"more": "more"})
    went_on.commit()
    caught_up.git("merge", "-q", "main")
    after_squash.git("merge", "-q", "--no-edit", "main")
    discarded.git("reset", "-q", "--hard", "main")
    create(repo, "new")
    staying = {"main": "trunk"} | dict.fromkeys(("new", "caught-up", "stacked"), "new")
    staying |= dict.fromkeys(("open", "went-on", "discarded"), "unlanded")
    branches = repo.git("for-each-ref")
    assert prune(repo, "--dry-run").count("Would remove") == 3
    assert listed(repo, "progress") == staying | dict.fromkeys(("merged", "rebased", "after-squash"), "landed")
    prune(repo)
    assert listed(repo, "progress") == staying and repo.git("for-each-ref") == branches


def test_a_squash_by_pull_request(repo):
    clone = repo.clone()
    session = (made := create(clone, "feature")).session("s")
    session.announce("x", "src")
    complete(session, "src/app.py")
    session.hook("end")
    made.git("push", "-q", "origin", "feature")
    repo.write({"docs/guide.md": "meanwhile\n"})
    repo.commit()
    squash(repo, "feature")
    repo.git("branch", "-qD", "feature")
    assert "No worktree has landed" in prune(clone)
    clone.git("fetch", "-q", "--prune")
    prune(clone)
    assert not made.root.exists() and clone.sql("SELECT landed_at > 0 FROM tasks") == [(1,)]
    assert states(clone) == {1: "landed"}


def test_the_list_and_prune_give_the_reasons_that_remove_gives(repo):
    locked, rebasing, hidden = (merged(repo, name) for name in ("locked", "rebasing", "hidden"))
    assert all(listed(repo, "removable")[name] for name in ("locked", "rebasing", "hidden"))
    repo.git("worktree", "lock", locked.root)
    subprocess.run(["git", "rebase", "--exec", "false", "HEAD~"], cwd=rebasing.root, capture_output=True)
    hidden.git("update-index", "--assume-unchanged", "src/app.py")
    hidden.write({"src/app.py": "hidden"})
    reasons, said, table = listed(repo, "why_not"), prune(repo), repo.run("worktree").out
    for name, made in (("locked", locked), ("HEAD", rebasing), ("hidden", hidden)):
        (reason,) = reasons[name]
        assert reason in said and reason in table and reason in repo.refusal("worktree", "remove", made.root)


def test_one_with_a_submodule(repo, tmp_path):
    repo.git("clone", "-q", ".", tmp_path / "library")
    made = create(repo, "x")
    made.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", tmp_path / "library", "vendor")
    made.commit()
    repo.git("merge", "-q", "x")
    Repo(made / "vendor").write({"draft": "mine"})
    assert "vendor/draft" in prune(repo, "--dry-run") and "vendor/draft" in prune(repo)
    (made / "vendor/draft").unlink()
    prune(repo)
    assert not made.root.exists()


def test_ones_own_and_those_in_use_stay(repo):
    own, paused, attended = (merged(repo, name) for name in ("own", "paused", "attended"))
    paused.run("announce", "x", "--scope", "src")
    paused.run("task", "release", 1)
    attended.session("s")
    reserved = create(repo, "reserved", "--task", add(repo, "later"))
    reserved.commit()
    repo.git("merge", "-q", "reserved")
    for said in (prune(own), prune(own, "--repo", repo.root)):
        assert said.count("Kept") == 4 and "you are in it" in said and "task 1 is not finished" in said


def test_a_copied_file_stops_it_only_once_it_is_changed(repo):
    repo.write({".gitignore": ".env\n", ".worktreeinclude": ".env\n", ".env": "KEY=1"})
    repo.commit()
    same, changed = merged(repo, "same"), merged(repo, "changed")
    repo.write({".env": "KEY=2"})
    changed.write({".env": "KEY=3"})
    assert "ignored files would be lost (.env)" in prune(repo)
    assert not same.root.exists() and changed.root.exists()


def test_when_git_fails_nothing_goes(repo):
    made = merged(repo, "x")
    (repo / ".git/worktrees/x/index").write_text("damaged")
    assert "git status failed" in prune(repo) and made.root.exists() and not listed(repo, "removable")["x"]


def test_a_landing_is_seen_after_the_trunk_has_moved_several_times(repo):
    made = with_work(repo, "feature")
    for number in range(2):
        assert "No worktree has landed" in prune(repo)
        repo.write({f"unrelated{number}.txt": "x"})
        repo.commit()
    squash(repo, "feature")
    repo.commit("and one more")
    prune(repo)
    assert not made.root.exists()


def test_a_run_keeps_its_worktree_and_knows_its_index(repo):
    repo.policy("commands: {serve: 'echo index=$MAJORDOMUS_WORKTREE_INDEX; sleep 600'}")
    repo.commit()
    made = merged(repo, "feature")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(made.run, "run", "start", "serve", code=None)
        try:
            eventually(lambda: "index=1" in repo.run("run", "show", 1, code=None).out)
            assert "run 1 is under way" in repo.refusal("worktree", "remove", "feature", "--force")
        finally:
            repo.run("run", "cancel", 1)
        assert running.result().returncode == 1


def test_the_remedy_for_a_persons_session_frees_the_worktree(repo):
    mine = repo.worktree("mine")
    mine.run("announce", "Tidy", "--scope", "src")
    assert "finish or release its task" in repo.refusal("worktree", "remove", "mine")
    mine.run("task", "release", "1")
    repo.run("worktree", "remove", "mine")
