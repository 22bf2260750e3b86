"""The git objects that carry records. No local ref names them, so they lie unreachable until git collects them."""

import os

from majordomus.continuity import records
from majordomus.files import discard
from majordomus.git.checkout import is_commit_id
from majordomus.git.command import Git, git_with_input

_ADDRESS = "majordomus@invalid"
_SEARCH_SECONDS = 300


def write_commit(root: str, content: bytes) -> str:
    """A commit with no parent and a fixed author and date, so that it depends on the records alone."""
    blob = git_with_input(root, "hash-object", "-w", "--stdin", content=content).text()
    tree = git_with_input(root, "mktree", content=f"100644 blob {blob}\t{records.FILE_NAME}\n".encode()).text()
    nobody = f"majordomus <{_ADDRESS}> 946684800 +0000"
    commit = f"tree {tree}\nauthor {nobody}\ncommitter {nobody}\n\nMajordomus records\n"
    return git_with_input(root, "hash-object", "-w", "-t", "commit", "--stdin", content=commit.encode()).text()


def delete_leftovers(root: str) -> bool:
    """Delete what publishing and fetching left behind. False if git has packed some, which only it can undo."""
    search = Git(root, "fsck", "--unreachable", "--connectivity-only", "--no-progress")
    # The words around each id are in the user's language.
    unreachable = set(filter(is_commit_id, search.text(_SEARCH_SECONDS).split()))
    ours = [name for name in _our_objects(root, unreachable) if name in unreachable]
    folder = os.path.join(root, Git(root, "rev-parse", "--git-path", "objects").text())
    for name in ours:
        discard(f"{folder}/{name[:2]}/{name[2:]}")
    return not any(kind == "blob" for _, kind in _look_up(root, ours))


def _our_objects(root: str, candidates: set[str]) -> list[str]:
    """Commits first: should the deleting stop halfway, nothing is left that points at a missing object."""
    commits = [name for name, kind in _look_up(root, sorted(candidates)) if kind == "commit"]
    if not commits:
        return []
    arguments = ("rev-list", "--no-walk", "--format=%H %ae", "--stdin")
    authors = git_with_input(root, *arguments, content=_lines(commits)).text().split("\n")
    ours = [line.partition(" ")[0] for line in authors if line.endswith(f" {_ADDRESS}")]
    names = [f"{commit}{part}" for part in ("", "^{tree}", f":{records.FILE_NAME}") for commit in ours]
    return [name for name, _ in _look_up(root, names)]


def _look_up(root: str, names: list[str]) -> list[tuple[str, str]]:
    """The id and kind of each that exists."""
    answers = git_with_input(root, "cat-file", "--batch-check", content=_lines(names)).text()
    return [(words[0], words[1]) for words in map(str.split, answers.split("\n")) if len(words) == 3]


def _lines(names: list[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()
