"""Where the layer's files are, and the only way to read them: nothing is followed out of the repository."""

from __future__ import annotations

import os

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_text, relative_inside

LAYER = ".ai"
MANIFEST = ".ai/manifest.yaml"
RECORD = ".ai/generated.lock"
POLICY = ".ai/repo/policy.yaml"
POLICY_SCHEMA = ".ai/policy.schema.json"
GUARANTEES = ".ai/repo/guarantees.yaml"
PROMPTS = ".ai/repo/prompts"
RULES = ".ai/repo/rules"
SKILLS = ".ai/repo/skills"
OVERRIDES = ".ai/repo/templates"

MOST_FILES = 20_000


def is_supervised(root: str) -> bool:
    return os.path.isfile(f"{root}/{MANIFEST}")


def require_layer(root: str) -> None:
    if not is_supervised(root):
        raise Refusal(f"{root}: no {MANIFEST} here; run `majordomus init`")


def confined(root: str, path: str, within: str = "") -> str:
    """The file's real place from the root. Refused if that is outside `within`, or among git's own files."""
    real = relative_inside(os.path.realpath(f"{root}/{path}"), root)
    fence = relative_inside(os.path.realpath(f"{root}/{within}"), root) if within else "."
    if not real or not fence or ".git" in real.lower().split("/"):
        raise Refusal(f"{path}: leads outside the repository; replace the link with a file")
    if fence != "." and not relative_inside(real, fence):
        raise Refusal(f"{path}: leads outside {within}/; move the file there")
    return real


def read_source(root: str, path: str, within: str = "") -> str | None:
    return read_text(f"{root}/{confined(root, path, within)}", MEGABYTE, path)


def files_under(root: str, folder: str, suffix: str = "") -> list[str]:
    """Paths from `folder`, sorted. Links are followed while they stay in the repository."""
    found: list[str] = []
    pending, seen = [""], set()
    while pending:
        prefix = pending.pop()
        real = confined(root, f"{folder}/{prefix}".rstrip("/"))
        if real in seen or not os.path.isdir(f"{root}/{real}"):
            continue
        seen.add(real)
        for entry in sorted(os.scandir(f"{root}/{real}"), key=lambda entry: entry.name):
            if entry.name in (".git", ".DS_Store", "__pycache__") or entry.name.startswith((".#", "._")):
                continue
            if entry.is_dir():
                pending.append(f"{prefix}{entry.name}/")
            elif entry.name.lower().endswith(suffix):
                if not (path := prefix + entry.name).isprintable():
                    raise Refusal(f"{folder}/{path!a}: the name cannot be printed; rename it")
                found.append(path)
        if len(found) > MOST_FILES:
            raise Refusal(f"{folder}: more files than the limit of {MOST_FILES:,}; move some out")
    return sorted(found)
