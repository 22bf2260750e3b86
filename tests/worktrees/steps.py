from tests.support import Repo


def create(repo, branch, *options, **how):
    """The new checkout, with what was `said` on stderr."""
    done = repo.run("worktree", "create", branch, *options, **how)
    made = Repo(done.out.removesuffix("\n"))
    assert (made / ".git").is_file(), done.out
    made.said = done.err
    return made


def listed(repo, key):
    return {one["branch"]: one[key] for one in repo.json("worktree")["worktrees"]}


def with_work(repo, branch):
    made = create(repo, branch)
    made.write({f"src/{branch}.py": f"{branch}\n"})
    made.commit()
    return made


def merged(repo, branch):
    made = with_work(repo, branch)
    repo.git("merge", "-q", "--no-edit", branch)
    return made
