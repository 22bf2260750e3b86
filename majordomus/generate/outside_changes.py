"""Edits and deletions that somebody made in a provider's folder instead of in the layer."""

import os
from collections import defaultdict
from collections.abc import Collection, Mapping

from majordomus.generate.merge.change import Conflict
from majordomus.generate.ownership import Ownership
from majordomus.generate.places import CONTENT_FOLDERS
from majordomus.generate.plan import Plan
from majordomus.git.checkout import UNBORN, find_checkout
from majordomus.git.command import Git, pathspec
from majordomus.git.tree import Tree
from majordomus.guard.copying import private
from majordomus.layer.contents import Layer
from majordomus.layer.paths import PROMPTS, RULES, SKILLS
from majordomus.layer.prompts import Prompt

CONTENT_SOURCES = (f"{RULES}/", f"{PROMPTS}/", f"{SKILLS}/")


def has_template_tags(text: str) -> bool:
    return any(tag in text for tag in ("{{", "{%", "{#"))


def is_rendered(prompt: Prompt) -> bool:
    return prompt.is_template and has_template_tags(prompt.page.body)


def offer_import(plan: Plan, layer: Layer) -> None:
    """Name `import` in the refusal of each hand edit that it can take back."""
    if not (edited := [change for change in plan.changes if change.can_go_back]):
        return
    templates = {prompt.file for prompt in layer.prompts if is_rendered(prompt)}
    unshared = private(plan.tree, [change.path for change in edited])
    for change in edited:
        if change.conflict and change.path not in unshared and (source := change.sources[0]) not in templates:
            remedy = f"run `majordomus import` to bring the change into {source}, or use --force, which keeps a copy"
            change.conflict = Conflict(f"{change.path}: edited by hand; {remedy}", change.conflict.detail)


def refuse_to_bring_back(plan: Plan) -> None:
    """A file whose deletion is committed was meant to go. One that is only missing is written again."""
    absent = {one.path: one.sources[0] for one in plan.changes if one.before is None and one.sources}
    if gone := sorted(deleted_by_commit(plan.tree, _missed(plan.tree, plan.ours, absent))):
        others = f" (and {len(gone) - 1} more)" if gone[1:] else ""
        remedy = f"run `majordomus import` to delete {absent[gone[0]]} too, or use --force to write it again"
        raise Conflict(f"{gone[0]}: deleted by a commit; {remedy}{others}")


def deleted(tree: Tree, ours: Ownership, absent: Mapping[str, str]) -> set[str]:
    """Those of the absent outputs, each given with its source, that git had and somebody has deleted."""
    if not (missed := _missed(tree, ours, absent)):
        return set()
    return (missed.keys() & _in_commit(tree, "HEAD", missed)) | deleted_by_commit(tree, missed)


def deleted_by_commit(tree: Tree, missed: Mapping[str, str]) -> set[str]:
    """The outputs that a commit deleted while keeping their source. If both went, that was an earlier rule."""
    if not (paths := {path for path in missed if not tree.tracked(path)}):
        return set()
    if not (paths := paths - _in_commit(tree, "HEAD", paths)):
        return set()
    options = ("-z", "--format=/%H", "--name-only", "--no-renames", "--no-show-signature", "--diff-filter=D")
    by_commit: dict[str, list[str]] = defaultdict(list)
    commit = ""
    for field in Git(tree.root, "log", *options, "HEAD", *pathspec(paths)).paths():
        if field.startswith("/"):
            commit = field[1:]
        elif (path := field.removeprefix("\n")) in paths:
            paths.remove(path)  # Only its latest deletion counts.
            by_commit[commit].append(path)
    found = set()
    for commit, gone in by_commit.items():
        sources = {path: tree.resolve(missed[path]) for path in gone}
        kept = _in_commit(tree, commit, set(sources.values()))
        found |= {path for path in gone if sources[path] in kept}
    return found


def _in_commit(tree: Tree, commit: str, paths: Collection[str]) -> set[str]:
    return set(Git(tree.root, "ls-tree", "-r", "-z", "--name-only", commit, *pathspec(paths)).paths())


def _missed(tree: Tree, ours: Ownership, absent: Mapping[str, str]) -> dict[str, str]:
    """The absent outputs that may be deleted on purpose: we wrote them, git would keep them, their folder remains."""
    paths = [path for path, source in absent.items() if source.startswith(CONTENT_SOURCES) and ours.about(path, "file")]
    if not paths or find_checkout(tree.root).head == UNBORN:
        return {}
    folders = tuple(ours.places.real(*CONTENT_FOLDERS))
    by_folder: dict[str, list[str]] = defaultdict(list)
    for path in set(paths) - tree.ignored(paths):
        if not ((entry := tree.tracked(path)) and entry.is_skipped):
            by_folder[_provider_folder(path, folders)].append(path)
    return {
        path: absent[path]
        for folder, inside in by_folder.items()
        if not _has_gone(tree.root, folder, inside)
        for path in inside
    }


def _provider_folder(path: str, folders: tuple[str, ...]) -> str:
    """The provider's folder that holds the path, such as `pkg/.cursor/rules`. Empty for a single rule file."""
    for folder in folders:
        package, found, _ = f"/{path}".partition(f"/{folder}/")
        if found:
            return f"{package}/{folder}".removeprefix("/")
    return ""


def _has_gone(root: str, folder: str, absent: list[str]) -> bool:
    """Whether the whole folder was removed. Git drops a folder with its last file, so then its parent decides."""
    place = f"{root}/{folder}"
    if os.path.isdir(place) and os.listdir(place):
        return False
    names = {path.removeprefix(f"{folder}/").partition("/")[0] for path in absent}
    is_single = len(absent) == 1 or (len(names) == 1 and folder.endswith("/skills"))
    return not (is_single and os.path.isdir(os.path.dirname(place)))
