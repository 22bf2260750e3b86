"""What .worktreeinclude gives a new checkout."""

import os

import pytest

from tests.worktrees.steps import create


@pytest.fixture(autouse=True)
def ignoring(repo):
    repo.write({".gitignore": ".env*\nlocal/\n"})
    repo.commit()


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_what_is_named_and_ignored_is_copied_with_its_mode(repo, start, end):
    patterns = [".env", "# a comment", "local/*", "!local/no", "notes.txt", "src/app.py"]
    modes = {".env": 0o600, "src/.env": 0o664, "local/it's é.sh": 0o755}
    repo.write(dict.fromkeys([*modes, ".env.other", "local/no", "notes.txt", "src/app.py"], "mine"))
    repo.write({".worktreeinclude": start + end.join(patterns)})
    for name, mode in modes.items():
        (repo / name).chmod(mode)
    made = create(repo, "x")
    assert {name for name, content in made.snapshot().items() if content == b"mine"} == set(modes)
    assert {name: (made / name).stat().st_mode & 0o777 for name in modes} == modes
    assert not made.git("status", "--porcelain")


def test_a_private_folder_and_a_large_file(repo):
    repo.write({".worktreeinclude": "local/", "local/db": b"x" * 20_000_000})
    (repo / "local").chmod(0o700)
    made = create(repo, "x")
    assert (made / "local").stat().st_mode & 0o777 == 0o700 and (made / "local/db").stat().st_size == 20_000_000


def test_nothing_is_overwritten_or_left_where_it_could_be_committed(repo):
    repo.git("switch", "-qc", "old")
    repo.write({".gitignore": "", ".env": "tracked"})
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write({".worktreeinclude": ".env*", ".env": "secret", ".env.local": "secret"})
    made = create(repo, "old")
    assert b"secret" not in made.snapshot().values() and "Did not copy .env.local" in made.said


def test_no_link_is_followed_out(repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "key").write_text("secret")
    repo.git("switch", "-qc", "linked")
    (repo / "local").symlink_to(outside)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.write({".worktreeinclude": ".env*\nlocal/", "local/a": "x", ".env.dev": "dev"})
    (repo / ".env.out").symlink_to(outside / "key")
    (repo / ".env").symlink_to(repo / ".env.dev")
    made = create(repo, "linked")
    assert os.listdir(outside) == ["key"] and not os.path.lexists(made / ".env.out")
    assert os.readlink(made / ".env") == ".env.dev" and "Did not copy .env.out, local/a" in made.said


def test_a_list_that_cannot_be_read_leaves_a_usable_worktree(repo):
    repo.write({".worktreeinclude": ".env".encode("utf-16")})
    assert ".worktreeinclude:1: not UTF-8" in create(repo, "x").said
