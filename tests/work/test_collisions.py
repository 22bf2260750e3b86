import pytest

from majordomus.providers import DEFAULT_PROVIDERS


@pytest.mark.parametrize("provider", DEFAULT_PROVIDERS)
def test_in_another_worktree_it_is_told_once_per_path_and_peer(repo, provider):
    holder = repo.session("holder")
    holder.announce("WHY", "docs")
    holder.edit("src/app.py")
    session = repo.worktree("other").session("s", provider)
    for path in ("src/app.py", "docs/new.md"):
        note, went_ahead = session.edit(path)
        assert went_ahead and "claude-code:holder (main" in note and '"WHY"' in note
        assert session.edit(path, "again") == ("", True)
    assert session.edit("free.txt") == ("", True)


@pytest.mark.parametrize("provider", DEFAULT_PROVIDERS)
def test_in_one_checkout_the_first_attempt_is_held_back(repo, provider):
    repo.session("holder").edit("src/app.py")
    session = repo.session("s", provider)
    note, went_ahead = session.edit("src/app.py")
    assert not went_ahead and "claude-code:holder" in note and not repo.peers()["s"]["edited"]
    assert session.edit("src/app.py") == ("", True)


def test_a_scope_holds_back_only_a_file_that_is_dirty(repo):
    repo.session("holder").announce("x", "src")
    repo.write({"src/by-shell.py": "x"})
    session = repo.session("s")
    assert [session.edit(path)[1] for path in ("src/app.py", "src/by-shell.py", "src/by-shell.py")] == [
        True,
        False,
        True,
    ]


@pytest.mark.parametrize("provider", DEFAULT_PROVIDERS)
def test_block_denies_inside_an_older_scope_only(repo, provider):
    repo.policy("coordination: {on_overlap: block}", "session: {ensure_server_on_start: false}")
    repo.commit()
    older, newer = repo.session("older"), repo.worktree("other").session("newer", provider)
    older.announce("first", "src")
    newer.announce("second", "src")
    older.announce("first, reworded", "src", "lib")
    assert [newer.edit("src/app.py")[1] for _ in range(2)] == [False, False]
    assert older.edit("src/app.py")[1]
    older.run("finish", "--outcome", "completed")
    assert newer.edit("src/new.py")[1]


def test_off_and_lockfiles_say_nothing(repo):
    holder, session = repo.session("holder"), repo.session("s")
    for path in ("sub/package-lock.json", "uv.lock"):
        holder.edit(path)
        assert session.edit(path) == ("", True)
    holder.edit("src/app.py")
    repo.policy("coordination: {on_overlap: off}")
    assert session.edit("src/app.py") == ("", True)


@pytest.mark.parametrize(
    ("fate", "counts"), [("committed", True), ("reverted", False), ("merged", False), ("squashed", False)]
)
def test_an_edit_counts_until_it_is_merged_or_reverted(repo, fate, counts):
    theirs, mine = repo.worktree("theirs"), repo.worktree("mine")
    theirs.session("holder").edit("src/app.py")
    theirs.git("checkout", "-q", ".") if fate == "reverted" else theirs.commit()
    if fate in ("merged", "squashed"):
        repo.git("merge", "-q", *["--squash"] * (fate == "squashed"), "theirs")
        repo.commit()
    assert bool(mine.peers()["holder"]["edited"]) == counts
    assert bool(mine.session("s").edit("src/app.py")[0]) == counts


def test_every_path_of_an_edit_is_recorded_where_it_really_is(repo, home):
    other = repo.worktree("other")
    (repo / "link").symlink_to("src")
    patch = f"*** Update File: a\n*** Move to: ../b\n*** Delete File: {repo.root}/link/c\n"
    patch += f"*** Add File: {home}/d\n*** Add File: {other.root}/e"
    repo.session("s", "codex").hook("edit", tool_input={"command": patch}, cwd=str(repo / "src"))
    repo.session("n").hook("edit", tool_input={"notebook_path": "n.ipynb"})
    assert sorted(repo.sql("SELECT path, worktree = ? FROM edits", str(repo.root))) == [
        ("b", 1), ("e", 0), ("n.ipynb", 1), ("src/a", 1), ("src/c", 1)
    ]  # fmt: skip


def test_a_session_that_steps_out_of_the_repository_is_still_seen(repo, home):
    repo.session("s").hook("edit", tool_input={"file_path": str(repo / "src/app.py")}, cwd=str(home))
    assert repo.peers()["s"]["edited"] == ["src/app.py"]


@pytest.mark.parametrize("provider", DEFAULT_PROVIDERS)
def test_notes_say_where_a_change_belongs(repo, provider):
    repo.write({"AGENTS.md": repo.read("AGENTS.md") + "My own line.\n"})
    session, text = repo.session("s", provider), repo.read("AGENTS.md")
    assert session.edit("AGENTS.md", text, replaced="My own line.") == ("", True)
    assert "under .ai/repo/" in session.edit("AGENTS.md", text, replaced="Before you edit")[0]
    assert "is generated" in session.edit(".claude/commands/session-start.md")[0]
    session.announce("x", "src")
    assert "docs/guide.md is outside your scope (src)" in session.edit("docs/guide.md")[0]
    assert session.edit("docs/guide.md") == session.edit("src/app.py") == ("", True)
