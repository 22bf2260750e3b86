"""Carry out a plan, so that a refusal writes nothing and a crash leaves every file wholly old or new."""

import os
import stat
import time
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.files import discard, read_bytes, write_new
from majordomus.generate.edit import Change
from majordomus.generate.plan import Plan
from majordomus.generate.record import record_content
from majordomus.layer.paths import LAYER, RECORD, confined
from majordomus.state.folder import private_folder

_STAGED = ".majordomus-tmp"


def apply(plan: Plan, state_dir: str) -> str | None:
    """Returns the folder with copies of what was overridden, if anything was."""
    root = plan.root
    steps = _in_order(plan)
    _sweep(root, [*plan.examined, *(change.path for change in steps)])
    made: list[str] = []
    staged: list[tuple[str, str | None]] = []
    target = root
    try:
        for change in steps:
            target = f"{root}/{change.path}"
            again = any(target == earlier for earlier, _ in staged) if change.path.startswith(LAYER) else False
            staged.append((target, None if change.after is None else _staging_name(target, again)))
            _stage(change, *staged[-1], made)
        copies = _keep_copies(plan, state_dir)
    except OSError as error:
        for _, temporary in staged:
            with suppress(OSError):
                os.unlink(temporary or "")
        for folder in reversed(made):
            os.rmdir(folder)
        name = os.path.relpath(target, root)
        raise Refusal(f"{name}: cannot be written ({error.strerror}); nothing was changed") from None
    for target, temporary in staged:
        if temporary:
            os.replace(temporary, target)
        else:
            os.unlink(target)
            _prune(root, os.path.dirname(target))
    return copies


def _in_order(plan: Plan) -> list[Change]:
    """While the files change, the record names both their old and their new content as ours."""
    sources = [change for change in plan.changes if change.path.startswith(f"{LAYER}/")]
    outputs = [change for change in plan.changes if not change.path.startswith(f"{LAYER}/")]
    path = confined(plan.root, RECORD)
    old = read_bytes(f"{plan.root}/{path}")
    both, new = record_content(plan.old_lines | plan.new_lines), record_content(plan.new_lines)
    first = [Change(path, old, both)] if plan.new_lines - plan.old_lines else []
    last = [Change(path, old, new)] if plan.old_lines - plan.new_lines else []
    for change in first + last:
        if change.after and b"\r\n" in (old or b""):
            change.after = change.after.replace(b"\n", b"\r\n")
    return [*sources, *first, *outputs, *last]


def _staging_name(target: str, again: bool = False) -> str:
    folder, name = os.path.split(target)
    return f"{folder}/.{name}{'.2' * again}{_STAGED}"


def _stage(change: Change, target: str, temporary: str | None, made: list[str]) -> None:
    folder = os.path.dirname(target)
    if change.before is not None and not (os.access(target, os.W_OK) and os.access(folder, os.W_OK)):
        raise PermissionError(0, "it is read-only")
    if temporary is None or change.after is None:
        return
    _make_folder(folder, made)
    if change.before is None:
        write_new(temporary, change.after, 0o777 if change.executable else 0o666)
        return
    status = os.stat(target)
    mode = stat.S_IMODE(status.st_mode)
    write_new(temporary, change.after, 0o600)
    with suppress(PermissionError):
        os.chown(temporary, status.st_uid, status.st_gid)
    if change.shared:  # Ours can be made again after a power cut; the user's lines cannot.
        with open(temporary, "rb") as file:
            os.fsync(file.fileno())
    os.chmod(temporary, mode | ((mode & 0o444) >> 2 if change.executable else 0))


def _make_folder(folder: str, made: list[str]) -> None:
    if not os.path.isdir(folder):
        _make_folder(os.path.dirname(folder), made)
        os.mkdir(folder)
        made.append(folder)


def _prune(root: str, folder: str) -> None:
    with suppress(OSError):
        while folder != root:
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def _sweep(root: str, paths: list[str]) -> None:
    """Delete what an interrupted run had staged."""
    for folder in {os.path.dirname(f"{root}/{path}") for path in [*paths, RECORD]}:
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.endswith(_STAGED):
                    discard(f"{folder}/{name}")


def _keep_copies(plan: Plan, state_dir: str) -> str | None:
    if not (overridden := [change for change in plan.changes if change.conflict]):
        return None
    copies = f"{private_folder(state_dir, 'copies')}/{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    for change in overridden:
        os.makedirs(os.path.dirname(f"{copies}/{change.path}"), exist_ok=True)
        write_new(f"{copies}/{change.path}", change.before or b"", 0o600)
    return copies
