"""Front matter as agents take it, which is looser than YAML."""

import json

from majordomus.globs import split_list

# Ours, and each provider's `paths_key`. A test compares them, so that reading a rule need load no provider.
GLOB_KEYS = {"paths", "globs", "applyTo"}


_string = json.JSONEncoder(ensure_ascii=False).encode


def strict_yaml(text: str) -> str:
    return "\n".join(map(_as_yaml, text.split("\n")))


def _as_yaml(line: str) -> str:
    """Quote what the agents' own files leave bare, though YAML forbids it: `*.sql`, `Use when: x`."""
    key, _, value = line.partition(":")
    value = value.strip()
    if key in GLOB_KEYS and value[:1] not in "\"'|>#":
        value = value.partition(" #")[0].strip()
        if not value.startswith("["):
            return f"{key}: {_string(value)}"
        if value.endswith("]") and not any(quote in value for quote in "\"'"):
            return f"{key}: [{', '.join(map(_string, split_list(value[1:-1])))}]"
    elif key in ("description", "title", "statement", "argument-hint") and value[:1] not in "\"'|>":
        if ": " in value + " " or value[0] in "[{*`@&!%":
            return f"{key}: {_string(value)}"
    elif line.lstrip().startswith(("- *", "- {")):
        indent, _, glob = line.partition("- ")
        return f"{indent}- {_string(glob.partition(' #')[0].strip())}"
    return line
