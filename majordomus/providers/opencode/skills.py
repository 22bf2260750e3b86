"""The skills that a repository's settings hold back from OpenCode."""

from fnmatch import fnmatchcase

from majordomus.providers.settings_files import SettingsFile, readable_value


def is_off(folder: str, name: str) -> bool:
    files = [SettingsFile(f"{folder}/opencode.{suffix}", folder, comments=True) for suffix in ("jsonc", "json")]
    rules = readable_value(files, "permission", "skill")
    if not isinstance(rules, dict):
        return rules in ("deny", "ask")
    matching = [action for pattern, action in rules.items() if fnmatchcase(name, pattern)]
    return bool(matching) and matching[-1] != "allow"
