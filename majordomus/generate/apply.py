"""Carry out a plan, so that a refusal writes nothing and a crash leaves every file wholly old or new."""

import functools
import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress

from majordomus.errors import Refusal
from majordomus.files import discard, read_bytes, write_new
from majordomus.generate.merge.change import Change
from majordomus.generate.plan import Plan
from majordomus.generate.record import record_content
from majordomus.guard.modes import modes_of_copies
from majordomus.layer.paths import LAYER
from majordomus.state.folder import private_folder

_STAGED = ".majordomus-tmp"


def apply(plan: Plan, state_dir: str) -> str | None:
    """Returns the folder with copies of what was overridden, if anything was."""
    root = plan.root
    steps = _in_order(plan)
    _sweep(root, [*plan.examined, plan.record_path, *(change.path for change in steps)])
    made: list[str] = []
    staged = [(change, _staging_name(root, change, number)) for number, change in enumerate(steps)]
    allowed_mode = modes_of_copies(root)
    make_folder = functools.cache(lambda folder: _make_folder(root, folder, made))
    current = state_dir
    try:
        for change, temporary in staged:
            current = change.path
            _stage(root, change, temporary, allowed_mode(change.sources), make_folder)
        current = state_dir
        copies = _keep_copies(plan, state_dir)
        for change in plan.changes:
            _require_as_planned(root, change, "nothing was changed, so")
    except (OSError, Refusal) as error:
        for _, temporary in staged:
            with suppress(OSError):
                os.unlink(temporary)
        for folder in reversed(made):
            os.rmdir(folder)
        if isinstance(error, Refusal):
            raise
        remedy = "make it writable" if isinstance(error, PermissionError) else "mend that, and try again"
        raise Refusal(f"{current}: cannot be written ({error.strerror}); nothing was changed; {remedy}") from None
    for change, temporary in staged:
        _put_in_place(root, change, temporary)
    return copies


def _in_order(plan: Plan) -> list[Change]:
    """The changes, with the record written before and after the outputs: a crash leaves both versions known as ours."""
    sources = [change for change in plan.changes if change.path.startswith(f"{LAYER}/")]
    outputs = [change for change in plan.changes if not change.path.startswith(f"{LAYER}/")]
    path = plan.record_path
    old = read_bytes(f"{plan.root}/{path}")
    newline = b"\r\n" if b"\r\n" in (old or b"") else b"\n"
    first, last = [], []
    if plan.new_lines - plan.old_lines or plan.raises_format:
        first = [Change(path, old, record_content(plan.old_lines | plan.new_lines, newline))]
    if plan.old_lines - plan.new_lines:
        last = [Change(path, first[0].after if first else old, record_content(plan.new_lines, newline))]
    return [*sources, *first, *outputs, *last]


def _staging_name(root: str, change: Change, number: int) -> str:
    """A temporary file beside the target. It is named by number, since the target's name may be too long to extend."""
    return f"{root}/{change.path}".rpartition("/")[0] + f"/.{number}{_STAGED}"


def _stage(root: str, change: Change, temporary: str, allowed: int, make_folder: Callable[[str], None]) -> None:
    """`allowed` are the most permissions that a copy of its sources may have."""
    target = f"{root}/{change.path}"
    folder = target.rpartition("/")[0]
    # A file that has appeared since the plan was made is caught later, before anything is put in place.
    is_present = change.before is not None and os.path.lexists(target)
    if is_present and not (os.access(target, os.W_OK) and os.access(folder, os.W_OK)):
        raise PermissionError(0, "it is read-only")
    if change.after is None:
        return
    make_folder(folder)
    if not is_present:
        write_new(temporary, change.after, allowed & (0o777 if change.executable else 0o666))
        return
    status = os.stat(target)
    mode = stat.S_IMODE(status.st_mode) & (0o7777 if change.shared else allowed)
    write_new(temporary, change.after, 0o600)
    with suppress(PermissionError):
        os.chown(temporary, status.st_uid, status.st_gid)
    if change.shared:  # Ours can be made again after a power cut; the user's lines cannot.
        with open(temporary, "rb") as file:
            os.fsync(file.fileno())
    if change.executable:
        mode |= (mode & 0o444) >> 2  # Whoever may read it may run it.
    os.chmod(temporary, mode)


def _put_in_place(root: str, change: Change, temporary: str) -> None:
    """Somebody may be saving the file just now. Then their version stays, and the next run makes our change."""
    target = f"{root}/{change.path}"
    _require_as_planned(root, change, "it is kept;")
    if change.before is None:
        os.replace(temporary, target)
        return
    with open(target, "rb") as replaced:
        for name in change.other_names:
            _point(f"{root}/{name}", temporary if change.after is not None else None)
        if change.after is None:
            os.unlink(target)
        else:
            os.replace(temporary, target)
        if (saved := replaced.read()) != change.before:
            write_new(target, saved, stat.S_IMODE(os.fstat(replaced.fileno()).st_mode))
            raise Refusal(f"{change.path}: changed while it was being written; it is kept; run the command again")
    if change.after is None:
        _prune(root, os.path.dirname(target))


def _point(name: str, staged: str | None) -> None:
    """Make `name`, a hard link to the old file, link to the new one. With no new file, delete it."""
    if staged is None:
        os.unlink(name)
        return
    os.link(staged, link := f"{staged}.link{_STAGED}")
    os.replace(link, name)


def _require_as_planned(root: str, change: Change, outcome: str) -> None:
    if read_bytes(f"{root}/{change.path}", name=change.path) != change.before:
        raise Refusal(f"{change.path}: changed while it was being written; {outcome} run the command again")


def _make_folder(root: str, folder: str, made: list[str]) -> None:
    """`made` gathers the new folders."""
    if not os.path.isdir(folder):
        if os.path.lexists(folder):
            cause = "a file, where a folder is needed, so what belongs in it cannot be written"
            raise Refusal(f"{os.path.relpath(folder, root)}: {cause}; move it out of the way")
        _make_folder(root, os.path.dirname(folder), made)
        os.mkdir(folder)
        made.append(folder)


def _prune(root: str, folder: str) -> None:
    with suppress(OSError):
        while folder != root:
            os.rmdir(folder)
            folder = os.path.dirname(folder)


def _sweep(root: str, paths: list[str]) -> None:
    """Delete what an interrupted run had staged."""
    for folder in {f"{root}/{path}".rpartition("/")[0] for path in paths}:
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.startswith(".") and name.endswith(_STAGED):
                    discard(f"{folder}/{name}")


def _keep_copies(plan: Plan, state_dir: str) -> str | None:
    if not (overridden := [change for change in plan.changes if change.conflict or change.keeps_copy]):
        return None
    copies = f"{private_folder(state_dir, 'copies')}/{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
    for change in overridden:
        os.makedirs(os.path.dirname(f"{copies}/{change.path}"), exist_ok=True)
        write_new(f"{copies}/{change.path}", change.before or b"", 0o600)
    return copies
