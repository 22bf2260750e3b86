"""The commands that come with a project's language. A tool that is optional counts only where it is asked for."""

import glob
import os
import re
from collections.abc import Iterator
from typing import Any

from majordomus.generate.project_files import project_text, project_toml, strings, table
from majordomus.layer.reader import Reader

_PYTHON_TOOLS = (
    ("test", "pytest", "pytest", ("pytest.ini", "pytest.toml")),
    ("lint", "ruff", "ruff check .", ("ruff.toml", ".ruff.toml")),
    ("typecheck", "mypy", "mypy .", ("mypy.ini", ".mypy.ini")),
)
_CHECKS = (".github/workflows/*.y*ml", ".gitlab-ci.yml", ".circleci/config.yml", ".pre-commit-config.yaml")


def toolchain_commands(reader: Reader) -> Iterator[tuple[str, str]]:
    yield from _python_commands(reader)
    if _has(reader, "Cargo.toml"):
        yield from [("build", "cargo build"), ("test", "cargo test")]
        cargo = project_toml(reader, reader.root, "Cargo.toml")
        has_lints = table(cargo, "lints", "clippy") or table(cargo, "workspace", "lints", "clippy")
        if has_lints or _has(reader, "clippy.toml", ".clippy.toml") or _checks_run(reader, "cargo clippy"):
            yield "lint", "cargo clippy"
    if _has(reader, "go.mod"):
        yield from [("build", "go build ./..."), ("test", "go test ./...")]
        if _checks_run(reader, "go vet"):
            yield "lint", "go vet ./..."


def _python_commands(reader: Reader) -> Iterator[tuple[str, str]]:
    project = project_toml(reader, reader.root, "pyproject.toml") or {}
    required = {re.split(r"[^\w.-]", one.strip().lower())[0] for one in _requirements(project)}
    runner = next((f"{name} run " for name in ("uv", "poetry", "pdm") if _has(reader, f"{name}.lock")), "")
    for name, tool, command, settings in _PYTHON_TOOLS:
        if tool in required or tool in table(project, "tool") or _has(reader, *settings):
            yield name, runner + command


def _requirements(project: dict[str, Any]) -> Iterator[str]:
    for listed in (
        table(project, "project").get("dependencies"),
        table(project, "tool", "uv").get("dev-dependencies"),
        *table(project, "project", "optional-dependencies").values(),
        *table(project, "dependency-groups").values(),
        *table(project, "tool", "pdm", "dev-dependencies").values(),
    ):
        yield from strings(listed)
    poetry = table(project, "tool", "poetry")
    yield from table(poetry, "dev-dependencies")
    for group in (poetry, *table(poetry, "group").values()):
        yield from table(group, "dependencies")


def _checks_run(reader: Reader, command: str) -> bool:
    names = [name for pattern in _CHECKS for name in glob.glob(pattern, root_dir=reader.root)]
    texts = [project_text(reader, reader.root, name) or "" for name in names]
    return any(re.search(rf"(?m)^[^#\n]*\b{command}\b", text) for text in texts)


def _has(reader: Reader, *names: str) -> bool:
    return any(os.path.isfile(f"{reader.root}/{name}") for name in names)
