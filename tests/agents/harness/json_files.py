"""Change a JSON settings file that a test or another driver may also have written."""

import json


def merge_into(path, changes):
    current = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(_merged(current, changes), indent=2), encoding="utf-8")


def _merged(old, new):
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {key: _merged(old.get(key), value) for key, value in new.items()}
    return new
