"""`shell setup` adds to a person's files, and takes nothing away."""

import subprocess

import pytest

from tests.support import needs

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
