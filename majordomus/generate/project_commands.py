"""The commands that a project's own files define. They are read, never run."""

import glob
import json
import os
import re

from majordomus.files import read_bytes

_USUAL = ("build", "test", "lint", "format", "fmt", "typecheck", "check")
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def make_targets(folder: str, file: str = "") -> list[str] | None:
    """None without a makefile. A `*` stands where only make could tell, as for `%` or a variable."""
    names = [file] if file else ["GNUmakefile", "makefile", "Makefile"]
    if not (pending := [name for name in names if os.path.isfile(os.path.join(folder, name))][:1]):
        return None
    targets = []
    for name in pending:  # The list grows as includes are found.
        text = re.sub(r"\\\r?\n", " ", _text(folder, name))
        for words in re.findall(r"(?m)^ *[-s]?include +([^#\n]+)", text):
            targets += ["*"] if "$" in words else []
            included = [path for word in words.split() for path in glob.glob(word, root_dir=folder)]
            pending += [path for path in included if path not in pending]
        for head in re.findall(r"(?m)^(?!\t)((?:\$\([^)\n]*\)|[^:=#\n])++)::?(?![:=])", text):
            targets += re.sub(r"\$\([^)]*\)|\$\{[^}]*\}|%", "*", head).replace(".DEFAULT ", "* ").split()
        targets += ["*"] if re.search(r"(?m)^\.DEFAULT *:|\$\(eval ", text) else []
    return targets


def just_recipes(folder: str) -> list[str] | None:
    if not (names := [name for name in sorted(os.listdir(folder)) if name.lower() in ("justfile", ".justfile")]):
        return None
    text = _text(folder, names[0])
    recipes = re.findall(r"(?m)^@?([\w-]++)(?:\"[^\"\n]*\"|'[^'\n]*'|[^:\n\"'])*+:(?!=)", text)
    recipes += re.findall(r"(?m)^alias +([\w-]+)", text)
    recipes += [f"{module}*" for module in re.findall(r"(?m)^mod\?? +([\w-]+)", text)]
    return recipes + ["*"] * bool(re.search(r"(?m)^import\?? |^set +fallback", text))


def npm_scripts(folder: str) -> list[str] | None:
    try:
        scripts = json.loads(_text(folder, "package.json")).get("scripts", {})
        return [name for name, script in scripts.items() if "no test specified" not in script]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None


def detect_commands(root: str) -> dict[str, str]:
    """The usual commands, each from the first kind of file that has it."""
    manager = next((name for lock, name in _LOCKS.items() if os.path.exists(f"{root}/{lock}")), "npm")
    candidates = [
        *((name, f"make {name}") for name in make_targets(root) or ()),
        *((name, f"just {name}") for name in just_recipes(root) or ()),
        *((name, f"{manager} run {name}") for name in npm_scripts(root) or ()),
        *_python_commands(root),
    ]
    if os.path.isfile(f"{root}/Cargo.toml"):
        candidates += [("build", "cargo build"), ("test", "cargo test"), ("lint", "cargo clippy")]
    if os.path.isfile(f"{root}/go.mod"):
        candidates += [("build", "go build ./..."), ("test", "go test ./..."), ("lint", "go vet ./...")]
    first = dict(reversed(candidates))
    return {name: first[name].replace("npm run test", "npm test") for name in _USUAL if name in first}


def _python_commands(root: str) -> list[tuple[str, str]]:
    text = _text(root, "pyproject.toml")
    runner = next((f"{name} run " for name in ("uv", "poetry", "pdm") if os.path.exists(f"{root}/{name}.lock")), "")
    tools = (("test", "pytest", "pytest"), ("lint", "ruff", "ruff check ."), ("typecheck", "mypy", "mypy ."))
    return [(name, runner + command) for name, tool, command in tools if re.search(rf"\b{tool}\b", text)]


def _text(folder: str, name: str) -> str:
    path = os.path.join(folder, name)
    return (read_bytes(path) or b"").decode("utf-8-sig", "replace") if os.path.isfile(path) else ""
