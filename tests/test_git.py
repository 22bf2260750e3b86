import os

import pytest

from majordomus.git.checkout import DETACHED, UNBORN, find_checkout, real_path


@pytest.mark.parametrize("packed", [False, True])
def test_the_position_agrees_with_git(bare, packed):
    def position():
        return find_checkout(str(bare.root)).position()

    assert position() == ("main", UNBORN)
    for branch in ("x/main", "main-2"):
        bare.commit(branch)
        bare.git("branch", branch)
    bare.commit()
    if packed:
        bare.git("pack-refs", "--all")
    for branch in ("main", "x/main"):
        bare.git("switch", "-q", branch)
        assert position() == (branch, bare.git("rev-parse", "HEAD"))
    bare.git("switch", "-q", "--detach")
    assert position() == (DETACHED, bare.git("rev-parse", "HEAD"))


def test_a_checkout_reached_through_a_link_is_the_same_checkout(bare, home):
    (home / "link").symlink_to(bare.root)
    checkout = find_checkout(str(home / "link"))
    assert (checkout.root, checkout.relative(str(home / "link/new/file"))) == (str(bare.root), "new/file")


def test_where_the_disk_ignores_case_a_path_is_spelt_as_stored(bare, monkeypatch):
    bare.write({"Src/App.py": ""})
    stored = {str(path).casefold() for path in (bare / "Src/App.py", *(bare / "Src/App.py").parents)}
    monkeypatch.setattr(os.path, "lexists", lambda path: str(path).casefold() in stored)
    assert real_path(str(bare / "src/APP.py")) == str(bare / "Src/App.py")
    assert real_path(str(bare / "src/New.py")) == str(bare / "Src/New.py")
