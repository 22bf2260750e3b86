"""Every provider. A new one is a module or a folder beside this file, and a line here."""

from majordomus.providers.claude_code import files as claude_code
from majordomus.providers.codex import files as codex
from majordomus.providers.copilot import files as copilot
from majordomus.providers.cursor import files as cursor
from majordomus.providers.gemini import files as gemini
from majordomus.providers.opencode import files as opencode
from majordomus.providers.provider import Provider

PROVIDERS: dict[str, Provider] = {
    provider.id: provider
    for provider in (
        claude_code.PROVIDER,
        codex.PROVIDER,
        gemini.PROVIDER,
        cursor.PROVIDER,
        copilot.PROVIDER,
        opencode.PROVIDER,
    )
}
