"""The driver for Claude Code."""

from pathlib import Path

from .agent import DUMMY_KEY, Agent
from .apis import AnthropicMessages
from .checkouts import main_checkout
from .json_files import merge_into
from .model import Failure, ToolCall


class ClaudeCode(Agent):
    name = "claude-code"
    command = "claude"
    api = AnthropicMessages()

    def trust(self, repo):
        # A linked worktree is trusted through its main checkout.
        folders = {str(Path(repo).resolve()), str(main_checkout(repo, self.env))}
        projects = {folder: {"hasTrustDialogAccepted": True} for folder in folders}
        merge_into(self.home / ".claude.json", {"projects": projects})

    def write(self, path, text):
        return ToolCall("Write", {"file_path": str(path), "content": text})

    def read(self, path):
        return ToolCall("Read", {"file_path": str(path)})

    def shell(self, command):
        return ToolCall("Bash", {"command": command})

    def mcp(self, server, tool, arguments=None):
        return ToolCall(f"mcp__{server}__{tool}", arguments or {})

    def shell_with_approval(self, command):
        merge_into(self.home / ".claude" / "settings.json", {"permissions": {"ask": ["Bash"]}})
        return self.shell(command)

    def usage_limit(self):
        self.env["CLAUDE_CODE_MAX_RETRIES"] = "0"
        return Failure(429, {"type": "error", "error": {"type": "rate_limit_error", "message": "Used up"}})

    def _variables(self):
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_AUTH_TOKEN": DUMMY_KEY,  # an API key would need approval in a dialog
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }

    def _configure(self):
        merge_into(self.home / ".claude.json", {"hasCompletedOnboarding": True})
        permissions = {"defaultMode": "acceptEdits", "allow": ["Bash", "Edit", "Read", "Write"]}
        merge_into(self.home / ".claude" / "settings.json", {"permissions": permissions})

    def _headless_arguments(self, prompt, options):
        return ["--print", *options, "--", prompt]
