"""Our .envrc hides the file that direnv loaded before it. The real direnv shows what is still loaded."""

import os
import subprocess

import pytest

from tests.support import Repo, needs


@pytest.fixture
def parent(tmp_path):
    (tmp_path / "it's far/near").mkdir(parents=True)
    return tmp_path / "it's far/near"


@pytest.fixture
def shop(parent):
    return Repo.create(parent / "shop")  # direnv cannot load from the usual fixture's path, which has a $.


def direnv(folder, *arguments):
    variables = os.environ | {"PWD": str(folder), "PATH": os.defpath}  # Without majordomus.
    return subprocess.run([needs("direnv"), *arguments], cwd=folder, env=variables, capture_output=True, text=True)


def allowed(file, text):
    file.write_text(text)
    assert direnv(file.parent, "allow").returncode == 0


def loaded(shop):
    direnv(shop.root, "allow")
    done = direnv(shop.root, "exec", ".", "sh", "-c", 'echo "$MAJORDOMUS_ROOT|$THEIRS"')
    root, _, theirs = done.stdout.strip().partition("|")
    assert root == str(shop.root), done.stderr
    return theirs


def configure(home, text):
    (home / ".config/direnv").mkdir(parents=True, exist_ok=True)
    (home / ".config/direnv/direnv.toml").write_text(text)


@pytest.mark.parametrize("place", [".", ".."])
def test_an_allowed_parent_is_still_loaded_in_its_own_folder(shop, parent, place):
    folder = (parent / place).resolve()
    allowed(folder / ".envrc", 'strict_env\nfile=$PWD\nexport THEIRS="$file"\n')
    shop.run("init")
    assert loaded(shop) == str(folder)


def test_a_parent_runs_only_while_it_is_allowed(shop, parent):
    allowed(parent / ".envrc", "export THEIRS=first\n")
    shop.run("init")
    assert loaded(shop) == "first"
    (parent / ".envrc").write_text("touch ran; export THEIRS=second\n")
    assert loaded(shop) == "" and not (parent / "ran").exists()
    assert "run `direnv allow` in its folder" in direnv(shop.root, "exec", ".", "true").stderr
    direnv(parent, "allow")
    assert loaded(shop) == "second"


def test_an_open_shell_follows_the_parents_approval(shop, parent):
    (parent / ".envrc").write_text("export THEIRS=yes\n")
    shop.run("init")
    prompt = 'eval "$(direnv export bash)"; echo "[$THEIRS]"'
    script = f"direnv allow; {prompt}; direnv allow ..; {prompt}; direnv deny ..; {prompt}"
    needs("direnv")
    assert subprocess.check_output(["bash", "-c", script], cwd=shop.root, text=True).split() == ["[]", "[yes]", "[]"]


@pytest.mark.parametrize("own", ["export MINE=1\n", ""])
def test_a_repository_with_its_own_file_does_not_begin_to_load_the_parent(shop, parent, own):
    allowed(parent / ".envrc", "export THEIRS=yes\n")
    shop.write({".envrc": own})
    shop.run("init")
    shop.run("generate", "--check")
    assert loaded(shop) == ""


def test_lines_added_to_our_file_keep_the_parent_and_the_policy_wins(shop, parent):
    allowed(parent / ".envrc", "export THEIRS=yes\n")
    shop.run("init")
    shop.write({".envrc": shop.read(".envrc") + "export MINE=1\n"})
    shop.run("generate", "--check")
    assert loaded(shop) == "yes"
    shop.policy("env: {variables: {THEIRS: policy}}")
    shop.run("generate")
    assert loaded(shop) == "policy"


def test_the_text_does_not_depend_on_the_machine(shop, parent, bare):
    allowed(parent / ".envrc", "export THEIRS=yes\n")
    shop.run("init")
    bare.run("init")
    assert shop.read(".envrc") == bare.read(".envrc")


@pytest.mark.parametrize("place", [".", ".."])
def test_a_dotenv_file_is_loaded_as_direnv_loaded_it(shop, home, place):
    configure(home, "[global]\nload_dotenv = true\n")
    dotenv = (shop / place).resolve() / ".env"
    allowed(dotenv, "THEIRS=first\n")
    shop.run("init")
    assert loaded(shop) == "first"
    configure(home, "")
    assert loaded(shop) == ""
    configure(home, "[global]\nload_dotenv = true\n")
    dotenv.write_text("THEIRS=second\n")
    assert loaded(shop) == ""


def test_the_remedy_for_a_changed_dotenv_file_works(shop, home):
    configure(home, "[global]\nload_dotenv = true\n")
    shop.write({".env": "THEIRS=yes\n"})
    shop.run("init")
    assert loaded(shop) == ""
    assert "add the line `dotenv` to .envrc" in direnv(shop.root, "exec", ".", "true").stderr
    shop.write({".envrc": shop.read(".envrc") + "dotenv\n"})
    assert loaded(shop) == "yes" and "add the line" not in direnv(shop.root, "exec", ".", "true").stderr


def test_a_whitelisted_folder_needs_no_approval(shop, parent, home):
    configure(home, f'[global]\nload_dotenv = true\n[whitelist]\nprefix = ["{parent}"]\n')
    shop.write({".env": "THEIRS=yes\n"})
    shop.run("init")
    assert direnv(shop.root, "exec", ".", "printenv", "THEIRS").stdout == "yes\n"
