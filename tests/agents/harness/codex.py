"""The driver for Codex."""

import json
import re
import shlex
import shutil
from pathlib import Path

from .agent import DUMMY_KEY, Agent
from .apis import OpenAIResponses
from .checkouts import main_checkout
from .codex_app_server import AppServer
from .json_files import merge_into
from .model import Failure, ToolCall

CONFIG = """\
model_provider = "fake"
check_for_update_on_startup = false

[model_providers.fake]
name = "Fake model"
base_url = "{url}/v1"
env_key = "FAKE_MODEL_KEY"
wire_api = "responses"

[analytics]
enabled = false

[feedback]
enabled = false

[features]
apps = false
daemon_updates = false
plugins = false
remote_plugin = false
"""


def _call(tool, argument):
    """The default model has one tool, which runs JavaScript that calls the others."""
    return ToolCall("exec", f"text(await tools.{tool}({json.dumps(argument)}))")


class Codex(Agent):
    name = "codex"
    command = "codex"
    api = OpenAIResponses()

    def trust(self, repo):
        """Trust the folder and its hooks as they are now: a hook that changes later is skipped."""
        repo = Path(repo).resolve()
        with AppServer(self.home, self.env) as server:
            server.merge_config("projects", {str(main_checkout(repo, self.env)): {"trust_level": "trusted"}})
            hooks = server.list_hooks(repo)["hooks"]
            state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
            server.merge_config("hooks.state", state)

    def list_hooks(self, repo):
        """Codex's own view of the hooks: a dict with `hooks`, `warnings` and `errors`."""
        with AppServer(self.home, self.env) as server:
            return server.list_hooks(Path(repo).resolve())

    def write(self, path, text):
        added = "".join(f"+{line}\n" for line in text.splitlines())
        return _call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch")

    def read(self, path):
        return self.shell(f"cat -- {shlex.quote(str(path))}")

    def shell(self, command):
        # A login shell would let /etc/profile replace PATH.
        return _call("exec_command", {"cmd": command, "login": False})

    def mcp(self, server, tool, arguments=None):
        return _call(re.sub(r"\W", "_", f"mcp__{server}__{tool}"), arguments or {})

    def shell_with_approval(self, command):
        request = {"sandbox_permissions": "require_escalated", "justification": "May I?"}
        return _call("exec_command", {"cmd": command, "login": False, **request})

    def usage_limit(self):
        return Failure(429, {"error": {"type": "usage_limit_reached", "message": "Used up"}})

    def terminal(self, cwd, rc="", shell="bash"):
        # A typed `codex` finds the model only through the file, which drivers that share a home also share.
        config = self._config.read_text(encoding="utf-8")
        config = re.sub(r'(?m)^base_url = ".*"$', f'base_url = "{self.model.url}/v1"', config)
        self._config.write_text(config, encoding="utf-8")
        return super().terminal(cwd, rc, shell)

    def close(self):
        super().close()
        if self._terminals:
            shutil.rmtree(self._daemon_copy, ignore_errors=True)

    @property
    def _config(self):
        return self.home / ".codex" / "config.toml"

    @property
    def _daemon_copy(self):
        """Interactive Codex runs its daemon from a 400 MB copy of itself."""
        return self.home / ".codex" / "packages"

    def _is_own_program(self, path):
        return super()._is_own_program(path) or path.is_relative_to(self._daemon_copy)

    def _variables(self):
        return {"FAKE_MODEL_KEY": DUMMY_KEY}

    def _configure(self):
        daemon_settings = self.home / ".codex" / "app-server-daemon" / "settings.json"
        merge_into(daemon_settings, {"updater": {"autoUpdateEnabled": False}})
        existing = self._config.read_text(encoding="utf-8") if self._config.exists() else ""
        if "[model_providers.fake]" not in existing:
            self._config.write_text(CONFIG.format(url=self.model.url), encoding="utf-8")

    def _headless_arguments(self, prompt, options):
        return ["exec", "-c", f'model_providers.fake.base_url="{self.model.url}/v1"', *options, "--", prompt]
