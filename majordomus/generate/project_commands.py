"""The commands that a project's own files define. They are read, never run."""

import glob
import json
import os
import re

from majordomus.generate.project_files import is_inside, project_text
from majordomus.generate.project_tasks import mise_tasks, taskfile_tasks
from majordomus.generate.project_toolchains import toolchain_commands
from majordomus.layer.reader import Reader

_USUAL = ("build", "test", "lint", "format", "fmt", "typecheck", "check")
_MOST_INCLUDES = 500
_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def make_targets(reader: Reader, folder: str, file: str = "") -> list[str] | None:
    """None without a makefile. A `*` stands where only make could tell, as for `%` or a variable."""
    names = [file] if file else ["GNUmakefile", "makefile", "Makefile"]
    if not (pending := [name for name in names if os.path.isfile(os.path.join(folder, name))][:1]):
        return None
    targets: list[str] = []
    for name in pending:  # The list grows as includes are found.
        if (content := project_text(reader, folder, name)) is None or len(pending) > _MOST_INCLUDES:
            return [*targets, "*"]
        text = re.sub(r"\\\r?\n", " ", content)
        for words in re.findall(r"(?m)^ *[-s]?include +([^#\n]+)", text):
            patterns = [word for word in words.split() if is_inside(reader, os.path.join(folder, word))]
            if "$" in words or patterns != words.split():
                targets.append("*")
            included = [path for word in patterns for path in glob.glob(word, root_dir=folder)]
            pending += [path for path in included if path not in pending]
        for head in re.findall(r"(?m)^(?!\t)((?:\$\([^)\n]{0,200}\)|[^:=#\n])++)::?(?![:=])", text):
            targets += re.sub(r"\$\([^)]{0,200}\)|\$\{[^}]{0,200}\}|%", "*", head).replace(".DEFAULT ", "* ").split()
        if re.search(r"(?m)^\.DEFAULT *:|\$\(eval ", text):
            targets.append("*")
    return targets


def just_recipes(reader: Reader, folder: str, *, offered: bool = False) -> list[str] | None:
    """With `offered`, less the private ones."""
    if not (names := [name for name in sorted(os.listdir(folder)) if name.lower() in ("justfile", ".justfile")]):
        return None
    if (text := project_text(reader, folder, names[0])) is None:
        return ["*"]
    if offered:
        text = re.sub(r"(?m)^\[(?:[^\]\n]*, *)?private\b.*\n(?:[\[#].*\n)*+.*", "", text)
    recipes = re.findall(r"(?m)^@?([\w-]++)(?:\"[^\"\n]*\"|'[^'\n]*'|[^:\n\"'])*+:(?!=)", text)
    recipes += re.findall(r"(?m)^alias +([\w-]+)", text)
    recipes += [f"{module}*" for module in re.findall(r"(?m)^mod\?? +([\w-]+)", text)]
    if re.search(r"(?m)^import\?? |^set +fallback", text):
        recipes.append("*")
    return recipes


def npm_scripts(reader: Reader, folder: str) -> list[str] | None:
    if (text := project_text(reader, folder, "package.json")) is None:
        return ["*"]
    try:
        scripts = json.loads(text).get("scripts", {})
        return [name for name, script in scripts.items() if "no test specified" not in script]
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None


def detect_commands(reader: Reader) -> dict[str, str]:
    """The usual commands, each from the first kind of file that has it."""
    root = reader.root
    manager = next((name for lock, name in _LOCKS.items() if os.path.exists(f"{root}/{lock}")), "npm")
    candidates = [
        *((name, f"make {name}") for name in make_targets(reader, root) or ()),
        *((name, f"just {name}") for name in just_recipes(reader, root, offered=True) or ()),
        *((name, f"mise run {name}") for name in mise_tasks(reader, root, offered=True) or ()),
        *((name, f"task {name}") for name in taskfile_tasks(reader, root) or ()),
        *((name, f"{manager} run {name}") for name in npm_scripts(reader, root) or ()),
        *toolchain_commands(reader),
    ]
    first = dict(reversed(candidates))
    return {name: first[name].replace("npm run test", "npm test") for name in _USUAL if name in first}
