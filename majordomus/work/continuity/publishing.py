"""Pushing this clone's records to its own ref. No branch, index, working tree or local ref is touched."""

import json
import os
import re
from collections.abc import Callable, Iterator
from typing import Any

import msgspec

from majordomus.errors import Refusal
from majordomus.git.checkout import DETACHED
from majordomus.git.command import git_with_input
from majordomus.git.worktrees import list_worktrees
from majordomus.state.folder import FolderLock
from majordomus.state.lease import Lease
from majordomus.work.continuity import records
from majordomus.work.continuity.remote import ask_remote, chosen_remote, clone_id, shown
from majordomus.work.holdings import Parties, scope_of
from majordomus.work.workspace import Workspace

_SYSTEM_FOLDERS = {
    "Users",
    "Volumes",
    "home",
    "media",
    "mnt",
    "opt",
    "private",
    "root",
    "srv",
    "tmp",
    "usr",
    "var",
}
_FREE_TEXT = {"intent", "objective", "current_state", "next_action", "what", "why", "question", "answer"}


def publish(space: Workspace, named: str | None, *, every_branch: bool, dry_run: bool) -> dict[str, Any]:
    remote = chosen_remote(space, named, "publish")
    ref = f"{records.REFS}/{clone_id(space)}"
    with FolderLock(space.checkout.common_dir):
        branch = None if every_branch else space.checkout.branch
        # The ref is replaced whole, so what was published of other branches goes again as it was.
        earlier = [one for one in space.db.fact(f"published {remote}") or () if branch and one["branch"] != branch]
        listed = sorted([*earlier, *_records(space, branch)], key=lambda one: (one["created_at"], one["uid"]))
        content = "".join(json.dumps(line) + "\n" for line in [{"format": records.FORMAT}, *listed]).encode()
        if len(content) > records.MOST_BYTES or len(listed) > records.MOST_RECORDS:
            remedy = "run `majordomus continuity unpublish`, then publish fewer branches"
            raise Refusal(f"more than the limit of {records.MOST_RECORDS:,} records or 16 MB; {remedy}")
        result = {"remote": shown(remote), "ref": ref, "records": listed, "pushed": False}
        if dry_run:
            return result
        report = _push(space, remote, f"+{_commit(space.root, content)}:{ref}")
        with space.db as db:
            db.set_fact("publish remote", remote)
            db.set_fact(f"published {remote}", listed)
    return result | {"pushed": "\n=\t" not in f"\n{report}"}


def unpublish(space: Workspace, named: str | None) -> dict[str, Any]:
    remote = chosen_remote(space, named, "publish")
    ref = f"{records.REFS}/{clone_id(space)}"
    if existed := bool(ask_remote(space, remote, "ls-remote", "--", remote, ref)):
        _push(space, remote, f":{ref}")
    with space.db as db:
        db.set_fact(f"published {remote}", [])
    return {"remote": shown(remote), "ref": ref, "deleted": existed}


def _push(space: Workspace, remote: str, refspec: str) -> str:
    options = ("--porcelain", "--no-follow-tags", "--recurse-submodules=no")
    return ask_remote(space, remote, "push", *options, "--", remote, refspec)


def _commit(root: str, content: bytes) -> str:
    """With no parent, name or date: equal records give an equal commit, and say nothing of who sent them."""
    blob = git_with_input(root, "hash-object", "-w", "--stdin", content=content).text()
    tree = git_with_input(root, "mktree", content=f"100644 blob {blob}\t{records.FILE_NAME}\n".encode()).text()
    nobody = "majordomus <majordomus@invalid> 946684800 +0000"
    commit = f"tree {tree}\nauthor {nobody}\ncommitter {nobody}\n\nMajordomus records\n"
    return git_with_input(root, "hash-object", "-w", "-t", "commit", "--stdin", content=commit.encode()).text()


def _records(space: Workspace, branch: str | None) -> Iterator[dict[str, Any]]:
    scrub, parties = _scrubber(space), Parties(space)
    only = {
        records.Task: "outcome IS NULL",
        # Of the derived ones, only a branch's last is ever offered.
        records.Handover: "(NOT derived OR id IN"
        " (SELECT max(id) FROM handovers WHERE derived AND origin = '' GROUP BY branch))",
    }
    for shape, table in records.TABLES.items():
        sql = f"SELECT * FROM {table} WHERE origin = '' AND branch != ?1 AND branch = coalesce(?2, branch)"
        rows = space.db.rows(f"{sql} AND {only.get(shape, '1')}", DETACHED, branch)
        unpushed = _unpushed(space.root, {row["head"] for row in rows}) if shape is records.Handover else set()
        for row in rows:
            values = {name: row[name] for name in shape.__struct_fields__ if name in dict(row)}
            if shape is records.Task:
                party = parties.of_task(row["id"])
                values |= {
                    "scope": scope_of(space, row),
                    "attended_at": max(row["attended_at"], party.seen_at if party else 0),
                }
            elif shape is records.Handover:
                values |= {"derived": bool(row["derived"]), "pushed": row["head"] not in unpushed}
                values["changed_files"] = json.loads(row["changed_files"])
            for name in values.keys() & _FREE_TEXT:
                values[name] = values[name] and scrub(values[name])
            yield msgspec.to_builtins(shape(**values))


def _unpushed(root: str, heads: set[str]) -> set[str]:
    arguments = ("rev-list", "--ignore-missing", "--stdin", "--not", "--remotes")
    return set(git_with_input(root, *arguments, content="".join(f"{head}\n" for head in heads).encode()).text().split())


def _scrubber(space: Workspace) -> Callable[[str], str]:
    """Agents write absolute paths and the server's address into their notes. Neither may leave the machine."""
    roots = sorted({space.root, *(one.path for one in list_worktrees(space.checkout))}, key=len, reverse=True)
    checkouts = "|".join(map(re.escape, roots))
    home = re.escape(os.path.expanduser("~").rstrip("/") or "/nonexistent")
    top_folders = "|".join(map(re.escape, sorted(_SYSTEM_FOLDERS.union(os.listdir("/")))))
    start, end = r"(?:file://|(?<![\w./~-]))", r"(?![\w-]|\.\w)"
    lease = Lease.read(space.checkout.state_dir)
    replacements = [
        (r"http://[\w.-]+:\d+/[\w-]{32,}", "$MAJORDOMUS_URL"),
        *([(re.escape(lease.secret), "[secret]")] if lease else []),
        (rf"{start}(?:{checkouts})/(?=\S)", ""),
        (rf"{start}(?:{checkouts}){end}", "."),
        (rf"{start}{home}{end}", "~"),
        (rf"{start}/(?:home|Users)/[\w.-]+", "~"),
        (rf"{start}/(?:{top_folders})/(?:[^\s/\"'`]+/)*", "[path]/"),
    ]
    compiled = [(re.compile(pattern), replacement) for pattern, replacement in replacements]

    def scrub(text: str) -> str:
        for pattern, replacement in compiled:
            text = pattern.sub(replacement, text)
        return text

    return scrub
