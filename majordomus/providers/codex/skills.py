"""Codex keeps a skill's switches in a file beside SKILL.md."""

from typing import Any

from majordomus.errors import Refusal
from majordomus.providers.parts import ManualFile

_PATH, _POLICY, _SWITCH = "agents/openai.yaml", "policy", "allow_implicit_invocation"


def _settings(content: bytes) -> dict[str, Any]:
    if not content:
        return {}
    import yaml  # It is slow to load, and few skills have this file.

    try:
        settings = yaml.safe_load(content) or {}
    except (yaml.YAMLError, ValueError, RecursionError):
        raise Refusal(f"{_PATH}: not valid YAML; mend it") from None
    if not isinstance(settings, dict) or not isinstance(settings.get(_POLICY) or {}, dict):
        raise Refusal(f"{_PATH}: it or its `{_POLICY}` is not a mapping; make it one")
    return settings


def _is_manual(content: bytes) -> bool:
    return (_settings(content).get(_POLICY) or {}).get(_SWITCH) is False


def _made_manual(content: bytes) -> bytes:
    import yaml

    if _is_manual(content):
        return content
    if _POLICY not in (settings := _settings(content)):
        return (content.rstrip() + f"\n{_POLICY}:\n  {_SWITCH}: false\n".encode()).lstrip(b"\n")
    settings[_POLICY] = {**(settings[_POLICY] or {}), _SWITCH: False}
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True).encode()


MANUAL_FILE = ManualFile(_PATH, _is_manual, _made_manual)
