"""The checkouts, and which of them can go: as JSON, and in a terminal."""

from majordomus.text import listing, tilde
from majordomus.views import json_types
from majordomus.views.terminal import say, table
from majordomus.worktrees.removing import Pruned, Removal
from majordomus.worktrees.safety import Safety
from majordomus.worktrees.survey import Survey


def worktree_json(one: Survey) -> json_types.Worktree:
    return {
        "path": one.worktree.path,
        "branch": one.worktree.branch,
        "index": one.number,
        "exists": one.number is not None,
        "ahead": one.ahead,
        "behind": one.behind,
        "changed": one.changed,
        "peers": one.peers,
        "tasks": one.tasks,
        "progress": one.progress,
        "removable": one.safety.is_safe,
        "why_not": _reasons(one.safety),
    }


def print_worktrees(result: json_types.Worktrees) -> None:
    rows = [
        (
            one["branch"],
            "-" if one["index"] is None else one["index"],
            "?" if one["ahead"] is None else f"+{one['ahead']} -{one['behind']}",
            one["progress"],
            _files(one),
            "safe" if one["removable"] else "no",
            ", ".join([*one["peers"], *(f"task {number}" for number in one["tasks"][:3])]) or "-",
            tilde(one["path"]),
        )
        for one in result["worktrees"]
    ]
    table(rows, ("BRANCH", "INDEX", f"FROM {result['trunk']}", "WORK", "STATE", "REMOVE", "IN USE BY", "PATH"))
    if unsafe := [one for one in result["worktrees"] if one["why_not"] and one["index"] != 0]:
        say("\nNot safe to remove:")
        table(((one["branch"], reason) for one in unsafe for reason in one["why_not"]), indent="  ")


def refusal_text(removal: Removal) -> str:
    if obstacle := removal.safety.obstacle:
        return f"{removal.path}: {obstacle}"
    return f"{removal.path}: {'. And '.join(_reasons(removal.safety))}, or use --force"


def print_removal(removal: Removal) -> None:
    for loss in removal.safety.losses or []:
        say(f"Deleted {loss.what}{':' if loss.paths else '.'}")
        table(((one,) for one in loss.paths), indent="  ")
    say(f"Removed {tilde(removal.path)}.")


def print_pruned(landed: list[Pruned], *, dry_run: bool) -> None:
    for one in landed:
        path = tilde(one.survey.worktree.path)
        if one.kept_because:
            say(f"Kept {path}: {_why_kept(one)}.", colour="yellow")
        else:
            say(f"{'Would remove' if dry_run else 'Removed'} {path}.")
    if not landed:
        say("No worktree has landed; `majordomus worktree` shows how far each has got.")


def _why_kept(one: Pruned) -> str:
    if one.kept_because == "own":
        return "you are in it"
    if one.kept_because == "task":
        return f"task {listing([str(number) for number in one.survey.tasks])} is not finished"
    return ". And ".join(_reasons(one.survey.safety))


def _reasons(safety: Safety) -> list[str]:
    return [str(one) for one in (safety.obstacle, *(safety.losses or [])) if one]


def _files(one: json_types.Worktree) -> str:
    if not one["exists"]:
        return "deleted"
    return {None: "?", 0: "clean"}.get(one["changed"]) or f"{one['changed']} changed"
