"""The skills that a repository's settings hold back from Gemini CLI."""

from majordomus.providers.settings_files import SettingsFile, readable_value


def is_off(folder: str, name: str) -> bool:
    files = [SettingsFile(f"{folder}/.gemini/settings.json", folder, comments=True)]
    disabled = readable_value(files, "skills", "disabled")
    return readable_value(files, "skills", "enabled") is False or (isinstance(disabled, list) and name in disabled)
