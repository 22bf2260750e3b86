"""A check that passes has checked."""

import os
import subprocess

import pytest

RULE = '---\nclass: blocking\npaths: src\ncheck: |\n  echo "$MAJORDOMUS_FILES" | while read -r f; do\n'
RULE += '    ! grep -q BAD "$f" || exit 1; done\n---\nNothing is BAD.'


@pytest.fixture
def task(repo):
    """Announced on a branch, with a commit from before it that would fail both the rule and the scope."""
    repo.write({".ai/repo/rules/good.md": RULE})
    repo.commit()
    repo.git("switch", "-qc", "work")
    repo.write({"src/earlier.py": "BAD", "earlier.txt": ""})
    repo.commit("earlier")
    repo.run("announce", "x", "--scope", "src")
    return repo


def failures(repo):
    findings = repo.json("finish", "--outcome", "completed", code=None)["findings"]
    return [finding["check"] for finding in findings if finding["status"] == "failed"]


def shell(repo, script):
    subprocess.run(["sh", "-ec", script], cwd=repo.root, check=True, capture_output=True)


@pytest.mark.parametrize(
    "rewrite",
    [
        "GIT_SEQUENCE_EDITOR='sed -i.old s/^pick/reword/' GIT_EDITOR='echo reworded >' git rebase -i main",
        "git reset -q $(git commit-tree HEAD^{tree} -p HEAD~ -m plumbing)",
        "git commit --amend -m reworded; git branch backup",
        "git branch backup; git reflog expire --expire=now --all",
        "git update-ref refs/remotes/origin/work HEAD",
        "git branch -f main HEAD",
        "git reset --soft HEAD~2; git commit -m squashed",
    ],
)
def test_a_failing_commit_fails_however_it_is_rewritten(task, rewrite):
    task.write({"src/app.py": "BAD"})
    task.commit("the bad one")
    shell(task, rewrite)
    assert failures(task) == ["rule good"]


@pytest.mark.parametrize("arrival", ["git merge main", "git rebase main", "git pull --rebase . main"])
def test_what_came_from_the_trunk_is_not_the_tasks(task, arrival):
    task.write({"src/app.py": "good"})
    task.commit()
    shell(task, "git switch main; echo BAD >src/theirs.py; touch theirs.txt; git add -A; git commit -m theirs")
    shell(task, f"git switch work; {arrival}")
    assert failures(task) == []


def test_a_change_made_within_a_merge_is_the_tasks(task):
    shell(task, "git switch main; git commit --allow-empty -m theirs; git switch work; git merge --no-commit main")
    assert "a merge is under way" in task.refusal("finish", "--outcome", "completed")
    task.write({"src/app.py": "BAD"})
    task.commit()
    assert failures(task) == ["rule good"]


def test_reverting_a_committed_change_outside_the_scope_works(task):
    task.write({"docs/guide.md": "outside"})
    task.commit()
    assert failures(task) == ["scope"]
    task.git("revert", "--no-edit", "HEAD")
    assert failures(task) == []


def test_the_check_sees_every_one_of_2500_files(task):
    names = [f"src/{'long-' * 12}{number:04}.py" for number in range(2500)]
    task.write(dict.fromkeys(names, "") | {names[-1]: "BAD"})
    assert failures(task) == ["rule good"]


@pytest.mark.parametrize("name", [b"caf\xe9.py", b"two\nlines.py"])
def test_a_file_with_an_unusual_name_is_not_passed_over(task, name):
    task.write({f"src/{os.fsdecode(name)}": "BAD"})
    assert failures(task) == ["rule good"]


@pytest.mark.parametrize("branch", [b"caf\xe9", "a\u2028b".encode()])
def test_a_branch_with_an_unusual_name(repo, branch):
    repo.git("switch", "-qc", os.fsdecode(branch))
    session = repo.session("s")
    session.announce("x", "src")
    session.edit("src/app.py")
    repo.commit()
    session.hand_over("THE-NEXT-ACTION")
    assert "THE-NEXT-ACTION" in repo.session("next").briefing
    for command in (["worktree"], ["check", "--overlap"], ["finish", "--outcome", "completed"], ["doctor"]):
        session.run(*command)
