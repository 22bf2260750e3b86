"""`shell setup` adds to a person's files, and takes away only what it added."""

import subprocess

import pytest

from tests.support import Repo, needs

SETUP = ("shell", "setup", "--shell", "bash", "--write")


@pytest.mark.parametrize("last_line", ["echo mine", "echo mine\\", "echo mine # remark"])
def test_a_linked_rc_file_with_no_final_newline_keeps_its_link_mode_and_meaning(bare, home, last_line):
    (home / "dotfile").write_text(last_line)
    (home / "dotfile").chmod(0o640)
    (home / ".bashrc").symlink_to("dotfile")
    bare.run(*SETUP)
    assert (home / ".bashrc").is_symlink() and (home / "dotfile").stat().st_mode & 0o777 == 0o640
    assert (home / "dotfile").read_text().startswith(f"{last_line}\n")
    assert subprocess.check_output([needs("bash"), "-c", ". ~/.bashrc; type -t claude"]) == b"mine\nfunction\n"


def test_a_read_only_rc_file_is_refused_with_a_remedy_that_works(bare, home):
    (home / ".bashrc").write_text("# managed\n")
    (home / ".bashrc").chmod(0o444)
    assert "`majordomus shell setup --shell bash` prints" in bare.refusal(*SETUP)
    assert (home / ".bashrc").read_text() == "# managed\n"
    (home / ".bashrc").unlink()
    (home / ".bashrc").write_text(bare.run(*SETUP[:-1]).out)
    (home / ".bashrc").chmod(0o444)
    assert "has the lines already" in bare.run(*SETUP).out


def test_a_link_to_nothing_is_refused(bare, home):
    (home / ".bashrc").symlink_to("not-checked-out")
    assert "a link to nothing" in bare.refusal(*SETUP) and not (home / "not-checked-out").exists()


def test_a_full_disk_leaves_no_half_line(bare, home):
    bare.run(*SETUP[:-1])
    (home / ".bashrc").write_text("# mine\n")
    bare.prefix = [needs("prlimit"), "--fsize=120"]
    bare.refusal(*SETUP)
    assert (home / ".bashrc").read_text() == "# mine\n"


def test_each_changed_copy_of_the_wrapper_is_kept(bare, home):
    wrapper = home / ".local/share/majordomus/session-start.sh"
    bare.run(*SETUP)
    shipped = wrapper.read_text()
    for edit in ("first", "second"):
        wrapper.write_text(edit)
        bare.run(*SETUP)
    assert wrapper.read_text() == shipped
    assert sorted(copy.read_text() for copy in wrapper.parent.glob("*.old")) == ["first", "second"]


REMOVE = ("shell", "setup", "--remove")


@pytest.mark.parametrize("content", [None, b"", b"mine", b"mine\n", b"mine\n\n", b"\xff\r\n"])
def test_removing_gives_back_the_bytes_and_the_folders(bare, home, content):
    if content is not None:
        (home / "dotfile").write_bytes(content)
        (home / ".bashrc").symlink_to("dotfile")
    before = Repo(home).snapshot(), set(home.rglob("*"))
    for shell in ("bash", "bash", "fish"):
        bare.run("shell", "setup", "--shell", shell, "--write")
    bare.run(*REMOVE)
    assert (Repo(home).snapshot(), set(home.rglob("*"))) == before
    assert "Nothing to remove" in bare.run(*REMOVE).out


def test_removing_keeps_later_lines_an_edited_wrapper_and_another_shells_set_up(bare, home):
    wrapper = home / ".local/share/majordomus/session-start.sh"
    (home / ".bashrc").write_text("first")
    bare.run(*SETUP)
    (home / ".bashrc").write_text((home / ".bashrc").read_text() + "later\n")
    by_hand = f"if true; then\n{bare.run('shell', 'setup', '--shell', 'zsh').out}fi\n"
    (home / ".zshrc").write_text(by_hand)
    bare.run(*REMOVE, "--shell", "bash")
    assert (home / ".bashrc").read_text() == "first\nlater\n" and wrapper.exists()
    wrapper.write_text("edited")
    assert "that you placed yourself" in bare.run(*REMOVE).out and (home / ".zshrc").read_text() == by_hand
    assert [copy.read_text() for copy in wrapper.parent.iterdir()] == ["edited"] and not wrapper.exists()


def test_removing_from_a_read_only_rc_file_changes_nothing(bare, home):
    bare.run(*SETUP)
    (home / ".bashrc").chmod(0o444)
    before = Repo(home).snapshot()
    assert "read-only" in bare.refusal(*REMOVE) and Repo(home).snapshot() == before
