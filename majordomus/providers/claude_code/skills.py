"""The skills that a repository's settings hold back from Claude Code."""

from majordomus.providers.settings_files import SettingsFile, readable_value


def is_off(folder: str, name: str) -> bool:
    files = [SettingsFile(f"{folder}/.claude/settings.json", folder)]
    rules = f"{readable_value(files, 'permissions', 'deny')}{readable_value(files, 'permissions', 'ask')}"
    is_denied = any(f"'{rule}" in rules for rule in ("Skill'", f"Skill({name})", f"Skill({name} ", f"Skill({name}:"))
    return is_denied or readable_value(files, "skillOverrides", name) not in (None, "on")
