"""TOML as far as `generate` needs it: parsing with the line of an error, and writing one table."""

import json
import re
from typing import Any

from majordomus.errors import Refusal


def parse_toml(path: str, text: str, remedy: str) -> dict[str, Any]:
    if not text:
        return {}
    import tomllib  # It is slow to load, and most runs have no TOML to read.

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refusal(f"{path}: nested too deeply; flatten it") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        line = re.search(r"\d+", place)
        number = line[0] if line else text.count("\n") + 1
        raise Refusal(f"{path}:{number}: not valid TOML: {cause}; {remedy}") from None


def toml_table(section: str, name: str, entry: dict[str, Any]) -> str:
    return "\n".join([f"[{section}.{_key(name)}]", *(f"{key} = {_value(value)}" for key, value in entry.items())])


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
