"""The driver for Gemini CLI."""

from pathlib import Path

from .agent import DUMMY_KEY, Agent
from .apis import GeminiGenerateContent
from .json_files import merge_into
from .model import Failure, ToolCall

SETTINGS = {
    "general": {
        "defaultApprovalMode": "auto_edit",  # otherwise a shell redirection needs approval
        "enableAutoUpdate": False,
        "enableAutoUpdateNotification": False,
    },
    "model": {"name": "gemini-2.5-pro"},  # the default would first ask the model which model to use
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "telemetry": {"enabled": False},
    "tools": {"allowed": ["replace", "run_shell_command", "write_file"]},
}


class Gemini(Agent):
    name = "gemini"
    command = "gemini"
    api = GeminiGenerateContent()

    def trust(self, repo):
        merge_into(self.home / ".gemini" / "trustedFolders.json", {str(Path(repo).resolve()): "TRUST_FOLDER"})

    def write(self, path, text):
        return ToolCall("write_file", {"file_path": str(path), "content": text})

    def read(self, path):
        return ToolCall("read_file", {"file_path": str(path)})

    def shell(self, command):
        return ToolCall("run_shell_command", {"command": command})

    def mcp(self, server, tool, arguments=None):
        return ToolCall(f"mcp_{server}_{tool}", arguments or {})

    def shell_with_approval(self, command):
        merge_into(self.home / ".gemini" / "settings.json", {"tools": {"allowed": ["replace", "write_file"]}})
        return self.shell(command)

    def usage_limit(self):
        detail = {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": "PerDay"}]}
        return Failure(429, {"error": {"code": 429, "message": "Used up", "details": [detail]}})

    def _variables(self):
        return {"GOOGLE_GEMINI_BASE_URL": self.model.url, "GEMINI_API_KEY": DUMMY_KEY}

    def _configure(self):
        merge_into(self.home / ".gemini" / "settings.json", SETTINGS)

    def _headless_arguments(self, prompt, options):
        return [*options, f"--prompt={prompt}"]
