"""What a server's entry says besides which server it is. Entries get pasted between agents, so one list serves all."""

from typing import Any

from majordomus.providers.parts import CHECKOUT

# By key, the value that restricts nothing. An empty list of the tools to include allows none.
_SWITCHES = {"disabled": False, "enabled": True}
_LIMITS = {
    **dict.fromkeys(("includeTools", "enabled_tools"), None),
    **{key: list[str]() for key in ("excludeTools", "disabled_tools", "disabledTools")},
    "tools": ["*"],
}
_APPROVALS = ("trust", "autoApprove", "alwaysAllow", "default_tools_approval_mode")
_TIMEOUTS = ("timeout", "startup_timeout_sec", "startup_timeout_ms", "tool_timeout_sec")
_EXTRAS = {*_SWITCHES, *_LIMITS, *_APPROVALS, *_TIMEOUTS, "description", "alwaysLoad", "gallery", "version"}
_USUAL_FOLDERS = (".", "./", CHECKOUT, f"{CHECKOUT}/")


def extras(entry: object) -> dict[str, Any]:
    """These stay in the entry that has them, and reach no other agent."""
    return {key: value for key, value in entry.items() if key in _EXTRAS} if isinstance(entry, dict) else {}


def without_extras(entry: dict[str, Any]) -> dict[str, Any]:
    rest = {key: value for key, value in entry.items() if key not in _EXTRAS}
    if rest.get("cwd") in _USUAL_FOLDERS:
        del rest["cwd"]
    return rest


def restriction_in(entry: object) -> str | None:
    found = extras(entry)
    for effect, keys in (("switched off", _SWITCHES), ("limited", _LIMITS)):
        for key, neutral in keys.items():
            if found.get(key, neutral) != neutral:
                return f"{effect} by `{key}`"
    return None
