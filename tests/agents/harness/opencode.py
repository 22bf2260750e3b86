"""The drivers for OpenCode's two versions."""

import json

from .agent import DUMMY_KEY, NODE_MODULES, Agent
from .apis import AnthropicMessages
from .json_files import merge_into
from .model import Failure, ToolCall


class OpenCode(Agent):
    name = "opencode"
    command = "opencode"
    api = AnthropicMessages()
    package = "opencode-linux-*"

    def __init__(self, home, path=(), env=None):
        # Both versions claim .bin/opencode, which is a stub until an install script has run.
        super().__init__(home, [*path, min(NODE_MODULES.glob(self.package)) / "bin"], env)

    def trust(self, repo):
        """It has no such dialog."""

    def write(self, path, text):
        return ToolCall("write", {"filePath": str(path), "content": text})

    def read(self, path):
        return ToolCall("read", {"filePath": str(path)})

    def shell(self, command):
        return ToolCall("bash", {"command": command, "description": "A command"})

    def mcp(self, server, tool, arguments=None):
        return ToolCall(f"{server}_{tool}", arguments or {})

    def shell_with_approval(self, command):
        self.configure({"permission": {"bash": "ask"}})
        return self.shell(command)

    def usage_limit(self):
        return Failure(
            429,
            {"type": "error", "error": {"type": "rate_limit_error", "message": "Rate limit reached"}},
            {"retry-after": "3600"},
        )

    def launch_line(self, prompt):
        return f"{self.command} --prompt={prompt}"

    def configure(self, settings):
        merge_into(self.home / ".config" / "opencode" / "opencode.json", settings)

    def _variables(self):
        switches = ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD")
        # With a plugin present, it would wait for npm as it starts.
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "true" for name in switches}}

    def _configure(self):
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": DUMMY_KEY}
        provider = {"npm": "@ai-sdk/anthropic", "models": {"m": {}, "gpt-5": {}}, "options": options}
        self.configure(
            {"model": "fake/m", "share": "disabled", "enabled_providers": ["fake"], "provider": {"fake": provider}}
        )

    def _headless_arguments(self, prompt, options):
        # It puts quotes around an argument that holds a space.
        return ["run", *options, "--", *prompt.split(" ")]


class OpenCode2(OpenCode):
    package = "@opencode/cli-linux-*"

    def write(self, path, text):
        return ToolCall("write", {"path": str(path), "content": text})

    def read(self, path):
        return ToolCall("read", {"path": str(path)})

    def shell(self, command):
        return ToolCall("shell", {"command": command})

    def mcp(self, server, tool, arguments=None):
        return ToolCall("execute", {"code": f"return await tools.{server}.{tool}({json.dumps(arguments or {})})"})

    def _headless_arguments(self, prompt, options):
        return ["run", *options, prompt]
