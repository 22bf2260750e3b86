"""Checks on what git ignores, so that a clone never gets generated files without their layer and record."""

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.record import kept_file
from majordomus.git.tree import Tree
from majordomus.layer.paths import LAYER, MANIFEST, RECORD
from majordomus.text import listing

_EXCEPTIONS = f"{LAYER}/.gitignore"


def keep_record_tracked(tree: Tree) -> dict[str, bytes]:
    """What to write so that a pattern such as `*.lock` does not take the record for a package manager's."""
    if not tree.ignored([record := kept_file(tree, RECORD)]):
        return {}
    present = read_bytes(f"{tree.root}/{kept_file(tree, _EXCEPTIONS)}") or b""
    exception = b"!" + RECORD.removeprefix(f"{LAYER}/").encode()
    if exception in present.split():  # It is there and has no effect: git ignores the whole folder.
        raise Refusal(f"{RECORD}: git ignores it ({tree.ignoring_rule(record)}); run `git add -f {RECORD}`")
    return {_EXCEPTIONS: b"\n".join(filter(None, [present.rstrip(b"\n"), exception])) + b"\n"}


def require_nothing_shared(tree: Tree, outputs: list[str]) -> None:
    """A layer that git ignores is one person's, and so must be all that is generated from it."""
    if shared := sorted(set(outputs) - tree.ignored(outputs)):
        cause = f"git ignores it ({tree.ignoring_rule(MANIFEST)}) but not {listing(shared, 2)}"
        raise Refusal(f"{LAYER}/: {cause}, so a clone would get wiring that it cannot use; take that pattern out")
