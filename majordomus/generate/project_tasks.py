"""The tasks of mise and of Task. None without their files; a `*` stands where only the program could tell."""

import glob
import os
import re
from collections.abc import Iterator
from typing import Any

import yaml

from majordomus.generate.project_files import is_inside, project_text, project_toml, strings, table
from majordomus.layer.reader import Reader

_MISE_FILES = (
    *("mise.toml", ".mise.toml", "mise/config.toml", ".mise/config.toml"),
    *(".config/mise.toml", ".config/mise/config.toml", ".config/mise/conf.d/*.toml"),
)
_MISE_OCCASIONAL_FILES = ("mise.*.toml", ".mise.*.toml")  # For one person, or one environment.
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")
_TASKFILES = [f"{t}askfile{dist}.{end}" for dist in ("", ".dist") for end in ("yml", "yaml") for t in "Tt"]


def mise_tasks(reader: Reader, folder: str, *, offered: bool = False) -> list[str] | None:
    """With `offered`, less the hidden ones and those that not everyone has."""
    patterns = _MISE_FILES if offered else (*_MISE_FILES, *_MISE_OCCASIONAL_FILES)
    tasks: list[tuple[str, object]] = []
    found = False
    for place in _upwards(reader, folder):
        includes = None
        for name in [name for pattern in patterns for name in sorted(glob.glob(pattern, root_dir=place))]:
            found, config = True, project_toml(reader, place, name)
            tasks += [("*", {})] if config is None else table(config, "tasks").items()
            includes = table(config, "task_config").get("includes", includes)
        for name in _MISE_FOLDERS if includes is None else strings(includes):
            tasks += _included_mise_tasks(reader, place, name)
    shown = [(name, task) for name, task in tasks if not (offered and table(task).get("hide"))]
    names = [one for name, task in shown for one in (name, *strings(table(task).get("alias")))]
    return names if found or tasks else None


def _included_mise_tasks(reader: Reader, folder: str, name: str) -> Iterator[tuple[str, object]]:
    path = os.path.join(folder, name)
    if re.search(r"[\0*{~]|::", name) or not is_inside(reader, path):
        yield "*", {}
    elif os.path.isfile(path):
        tasks = project_toml(reader, folder, name)
        yield from [("*", {})] if tasks is None else tasks.items()
    else:
        for parent, _, files in os.walk(path):
            for file in files:
                if os.access(script := os.path.join(parent, file), os.X_OK):
                    yield from _file_task(os.path.relpath(script, path), project_text(reader, parent, file))


def _file_task(path: str, text: str | None) -> Iterator[tuple[str, object]]:
    if text is None:
        yield "*", {}
        return
    header = dict(re.findall(r"(?m)^(?:#|//) ?\[?MISE\]? +(\w+) *=(.*)", text))
    task = {"hide": "true" in header.get("hide", ""), "alias": re.findall(r"[\w:.-]+", header.get("alias", ""))}
    for name in dict.fromkeys([os.path.splitext(path)[0], path]):
        yield name.replace("/", ":").removesuffix(":_default"), task


def taskfile_tasks(reader: Reader, folder: str) -> list[str] | None:
    """The Taskfile's tasks, without the internal ones, which Task refuses to run."""
    paths = (os.path.join(place, name) for place in _upwards(reader, folder) for name in _TASKFILES)
    if not (path := next(filter(os.path.isfile, paths), None)):
        return None
    if (taskfile := _taskfile(reader, path)) is None:
        return ["*"]
    names: list[str] = []
    for name, task in table(taskfile, "tasks").items():
        if not _is_set(task, "internal"):
            names += [str(name), *strings(table(task).get("aliases"))]
    for name, include in table(taskfile, "includes").items():
        if _is_set(include, "flatten"):
            names.append("*")
        elif not _is_set(include, "internal"):
            names += [f"{prefix}*" for prefix in (name, *strings(table(include).get("aliases")))]
    return names


def _taskfile(reader: Reader, path: str) -> Any:
    if (text := project_text(reader, *os.path.split(path))) is None:
        return None
    try:  # Not the C parser, which a deeply nested file can crash.
        return yaml.load(text, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None


def _is_set(entry: object, key: str) -> bool:
    return table(entry).get(key) is True


def _upwards(reader: Reader, folder: str) -> Iterator[str]:
    """The folder and its parents in the repository: mise and Task both search upwards."""
    folder = os.path.realpath(folder)
    while is_inside(reader, folder):
        yield folder
        if folder == (folder := os.path.dirname(folder)):
            return
