"""`finish` judges what is there when the tests end."""

import json
import shlex

import pytest

from tests.support import MAJORDOMUS

FINISH = ("finish", "--outcome", "completed")


def working(repo, command):
    repo.policy(f"commands: {json.dumps({'test': command})}", "verification: {commands: [test]}")
    repo.write({".gitignore": "build\n"})
    repo.commit()
    repo.run("announce", "x", "--scope", "src")
    repo.write({"src/app.py": "two\n"})


def test_a_refusal_gives_the_runs_number_and_its_last_lines_as_data(repo):
    working(repo, r"seq 100; printf '\033[1msay \042@x\042\n'; exit 2")
    expected = r'run 1 exited 2; its last lines: "97" "98" "99" "100" "say \"\@x\""; `majordomus run show 1` has'
    assert expected in repo.run(*FINISH, code=1).out


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        ("echo three >src/app.py", "src/app.py changed while the tests ran"),
        ("echo x >src/new.py; git add src; git commit -qm x", "src/new.py changed while the tests ran"),
        ("{us} question add Which", "question 1 is open"),
        ("{us} announce x --scope docs", "changed outside docs: src/app.py"),
        ("{us} task add child --parent 1", "its child, task 2, is open"),
    ],
)
def test_what_happens_during_the_tests_is_judged(repo, meanwhile, cause):
    working(repo, meanwhile.format(us=shlex.quote(MAJORDOMUS)))
    assert cause in repo.run(*FINISH, code=1).out


def test_ignored_output_and_the_same_bytes_again_change_nothing(repo):
    working(repo, "echo $$ >build; echo two >src/app.py")
    repo.run(*FINISH)


@pytest.mark.parametrize(
    "command",
    ["echo formatted >src/app.py", "echo $$ >report.xml", "touch litter", "touch litter-$$", "echo $$ >docs/guide.md"],
)
def test_tests_that_write_files_cost_one_more_run(repo, command):
    working(repo, command)
    repo.run(*FINISH, code=1)
    assert "uncommitted in src/app.py" in repo.run(*FINISH).out.replace("docs/guide.md, ", "")


def test_a_second_and_different_edit_is_refused_too(repo):
    working(repo, "sh .git/edit")
    for path in ("src/app.py", "docs/guide.md"):
        repo.write({".git/edit": f"echo edited >{path}"})
        assert f"{path} changed while" in repo.run(*FINISH, code=1).out
