"""The driver for Copilot CLI."""

import json
import re
from pathlib import Path

from .agent import DUMMY_KEY, NODE_MODULES, Agent
from .apis import AnthropicMessages
from .json_files import merge_into
from .model import Failure, ToolCall


class Messages(AnthropicMessages):
    def user_messages(self, body):
        """Without the time that it puts before each."""
        return [re.sub(r"\A<current_datetime>.*?\n\n", "", text) for text in super().user_messages(body)]

    def reply(self, path, body, step, number):
        events = super().reply(path, body, step, number)
        if not events or body.get("stream"):
            return events
        start, opened, _, _, end, _ = events
        block = opened["content_block"] | ({"input": step.arguments} if isinstance(step, ToolCall) else {"text": step})
        return start["message"] | end["delta"] | {"content": [block]}


class Copilot(Agent):
    name = "copilot"
    command = "copilot"
    api = Messages()

    def trust(self, repo):
        self._trusted.append(str(Path(repo).resolve()))
        (self.home / ".copilot/config.json").write_text(json.dumps({"trustedFolders": self._trusted}))

    def write(self, path, text):
        return ToolCall("create", {"path": str(path), "file_text": text})

    def read(self, path):
        return ToolCall("view", {"path": str(path)})

    def shell(self, command):
        return ToolCall("bash", {"command": command, "description": "A command"})

    def mcp(self, server, tool, arguments=None):
        return ToolCall(f"{server}-{tool}", arguments or {})

    def shell_with_approval(self, command):
        self.env.pop("COPILOT_ALLOW_ALL", None)
        return self.shell(command)

    def usage_limit(self):
        return Failure(402, {"type": "error", "error": {"type": "quota_exceeded", "message": "Used up"}})

    def launch_line(self, prompt):
        return f"{self.command} --interactive={prompt}"

    def _variables(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_ALLOW_ALL": "1",  # "true" would also trust every folder
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": self.model.url,
            "COPILOT_PROVIDER_API_KEY": DUMMY_KEY,
            "COPILOT_MODEL": "claude-sonnet-4.6",
            # It unpacks itself at its first start, which every new home would repeat.
            "COPILOT_CACHE_HOME": str(NODE_MODULES / ".cache" / "copilot"),
        }

    def _configure(self):
        self._trusted = []
        # It draws a streamed answer in pieces, with its spinner between them.
        merge_into(self.home / ".copilot" / "settings.json", {"stream": False})

    def _headless_arguments(self, prompt, options):
        return [*options, f"--prompt={prompt}"]
