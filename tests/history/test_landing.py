import os
import subprocess

import pytest

from majordomus.git.fate import is_in_checkout
from majordomus.git.landing import Work, merged
from tests.history.conftest import TEXT, History

ODD = ['a "b"\tc', "-", "é *", "new\nline", "back\\slash"]
CHANGES = {
    "edit": (["app"], lambda git: git.write({"app": TEXT.replace("line 3", "three")})),
    "move": (["app"], lambda git: git.write({"app": TEXT.replace("line 3\nline 4", "line 4\nline 3")})),
    "delete": (["app"], lambda git: (git / "app").unlink()),
    "rename": (["app", "moved"], lambda git: (git / "app").rename(git / "moved")),
    "binary": (["image"], lambda git: git.write({"image": b"\0\1"})),
    "mode": (["app"], lambda git: (git / "app").chmod(0o755)),
    "empty": (["empty"], lambda git: git.write({"empty": ""})),
    "link": (["app"], lambda git: git.link("app", "other")),
    "crlf": (["dos"], lambda git: (git.do("config core.autocrlf input"), git.write({"dos": "a\r\nb\r\n"}))),
    "names": (ODD, lambda git: git.write(dict.fromkeys(ODD, "x\n"))),
    "large": (["big"], lambda git: git.write({"big": "".join(f"{number}\n" for number in range(3000))})),
}


@pytest.mark.parametrize("kind", CHANGES)
@pytest.mark.parametrize("is_committed", [True, False])
def test_each_kind_of_change_lands_by_a_squash(git, kind, is_committed):
    paths, change = CHANGES[kind]
    change(git)
    if is_committed:
        git.commit()
    task = git.finish(paths, () if is_committed else paths)
    assert not git.landed(task) and is_in_checkout(git.now(), *task)
    git.commit()
    git.squash()
    git.do("revert --no-edit HEAD")
    git.forget()
    assert git.landed(task)


@pytest.mark.parametrize("way", ["merge -q fix -m merge", "cherry-pick main..fix", "rebase -q fix"])
def test_it_lands_in_the_fetched_trunk(git, way):
    git.do("checkout -q main")
    clone = History(git.clone().root)
    git.do("checkout -q fix")
    git.save({"app": TEXT + "draft\n"})
    git.save({"app": TEXT + "final\n"})
    task = git.finish()
    git.do("checkout -q main")
    git.save({"app": "first\n" + TEXT})
    assert not git.landed(task) and not is_in_checkout(git.now(), *task)
    git.do(way)
    assert not clone.landed(task)
    clone.do("fetch -q origin main")
    assert clone.landed(task) and not is_in_checkout(clone.now(), *task)


@pytest.mark.parametrize(
    "rest",
    [{"b": "b\n"}, {"app": TEXT + "a\ndebug\nb\n"}, {"app": TEXT + "a\n"}, {"app": "line 9\n" + TEXT + "a\ndebug\n"}],
)
def test_a_part_is_not_enough(git, rest):
    git.save({"app": TEXT + "a\ndebug\n"})
    git.save(rest)
    task = git.finish()
    git.do("checkout -q main", "cherry-pick fix~1")
    assert not git.landed(task)


def test_the_same_line_in_another_place_is_other_work(git):
    git.save({"app": TEXT + "line 5\n"})
    task = git.finish()
    git.do("checkout -q main")
    git.save({"app": "line 5\n" + TEXT})
    assert not git.landed(task)


def test_a_squash_with_a_later_task_that_rewrote_it(git):
    git.save({"app": TEXT + "one\n"})
    first = git.finish(["app"])
    git.save({"app": TEXT + "two\n", "b": "b\n"})
    second = git.finish(["app", "b"])
    git.save({"app": TEXT + "reviewed\n"})
    git.squash()
    git.do("branch -qD fix")
    assert git.landed(first) and git.landed(second)


@pytest.mark.parametrize("undo", ["reset -q --hard main", "rebase -q --onto main fix"])
def test_work_that_its_branch_dropped_does_not_land_with_it(git, undo):
    git.save({"app": TEXT + "one\n"})
    task = git.finish()
    git.do(undo)
    git.save({"app": TEXT + "unrelated\n"})
    git.do("checkout -q main", "merge -q fix")
    assert not git.landed(task)


@pytest.mark.parametrize("branch", ["main", "fix"])
def test_uncommitted_work_lands_once_committed_even_through_a_formatter(git, branch):
    git.do(f"checkout -q {branch}")
    git.write({"app": TEXT + "f( 'a',b )\n", "new": "x=1"})
    task = git.finish(["app", "new"], ["app", "new"])
    git.do("commit -q --allow-empty -m other")
    assert not git.landed(task)
    git.save({"app": TEXT + 'f(\n    "a",\n    b,\n)\n', "new": "x = 1\n"})
    if branch == "fix":
        assert not git.landed(task)
        git.squash()
    assert git.landed(task)


def test_uncommitted_work_that_was_thrown_away(git):
    git.do("checkout -q main")
    git.write({"app": TEXT + "mine\n"})
    task = git.finish(["app"], ["app"])
    git.save({"app": TEXT + "theirs\n"})
    assert not git.landed(task) and not is_in_checkout(git.now(), *task)


@pytest.mark.parametrize("text", ["--output=written", "", "f" * 40, "../x", "a\0b", "HEAD"])
def test_a_fetched_description_is_not_trusted(git, text):
    mark = git.mark()
    for work in (Work(text, text, [text], [1], []), Work(text, mark.head, [text], [1], [text])):
        assert not git.landed((mark, work)) and not is_in_checkout(git.now(), mark, work)
    assert merged(str(git.root), [text, mark.head], [mark.head]) == {mark.head}
    assert sorted(os.listdir(git.root)) == [".git", "app", "other"]


def test_a_conflict_resolved_in_the_squash_itself(git):
    git.save({"other": "mine\n"})
    task = git.finish()
    git.do("checkout -q main")
    git.save({"other": "theirs\n"})
    with pytest.raises(subprocess.CalledProcessError):
        git.do("merge -q --squash fix")
    git.write({"other": "both\n"})
    git.do("commit -qa --no-edit")
    git.forget()
    assert git.landed(task)


def test_work_on_the_trunk_survives_a_pull_that_rebases_it(git):
    git.do("checkout -q main")
    clone = History(git.clone().root)
    clone.save({"a": "a\n"})
    task = clone.finish(["a"])
    git.save({"b": "b\n"})
    assert clone.landed(task) and not git.landed(task)
    clone.do("pull -q --rebase", "reflog expire --expire=now --all", "gc -q --prune=now")
    assert clone.landed(task)


def test_a_clones_only_branch_is_not_its_trunk(git):
    git.save({"a": "a\n"})
    task = git.finish()
    git.do("checkout -q main")
    assert not History(git.clone("--branch", "fix").root).landed(task)
