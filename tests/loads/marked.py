"""A repository with marked text in every kind of file that an agent reads, at the root and in a package."""

import json
import re

_SKILL_HOMES = (".agents", ".claude", ".codex", ".cursor", ".gemini", ".github", ".opencode")
# It notes its name in the root, and exits.
_SERVER = 'echo "$0" >> "$(git rev-parse --show-toplevel)/started"'


def marked_files():
    return {
        **_folder(""),
        **_folder("pkg/"),
        "pkg/deep/a.py": "pass\n",
        **{f"pkg/deep/{name}.md": "MARK_equal\n" for name in ("AGENTS", "CLAUDE", "GEMINI")},
    }


def _marked(files):
    return {path: text.replace("{}", "MARK_" + re.sub(r"\W", "_", path)) + "\n" for path, text in files.items()}


def _folder(at):
    texts = {
        "AGENTS.md": "{}\n\n@./docs/from-agents.md",
        "CLAUDE.md": "{}\n\n<!-- {}_comment -->\n\n@AGENTS.md\n\n`@docs/quoted.md`",
        "GEMINI.md": "{}\n\n@./docs/from-gemini.md\n\n@./AGENTS.md",
        "CLAUDE.local.md": "{}",
        ".claude/CLAUDE.md": "{}",
        ".cursorrules": "{}",
        ".github/copilot-instructions.md": "{}\n\n@extra.md",
        ".github/extra.md": "{}",
        ".claude/rules/always.md": "{}\n\n@../../docs/from-rule.md",
        ".claude/rules/scoped.md": '---\npaths:\n  - "**/*.py"\n---\n{}\n\n@../../docs/from-scoped.md',
        ".claude/rules/hidden.md": '---\nexcludeAgent: "coding-agent"\n---\n{}',
        ".cursor/rules/always.mdc": "---\nalwaysApply: true\n---\n{}",
        ".github/instructions/always.instructions.md": '---\napplyTo: "**"\n---\n{}\n\n@extra.md',
        ".github/instructions/extra.md": "{}",
        ".github/instructions/scoped.instructions.md": '---\napplyTo: "**/*.py"\n---\n{}',
        ".github/instructions/asked.instructions.md": "---\ndescription: When asked\n---\n{}",
        ".github/instructions/bare.instructions.md": "{}",
        ".github/instructions/hidden.instructions.md": '---\napplyTo: "**"\nexcludeAgent: cloud-agent\n---\n{}',
        **{f"docs/{name}.md": "{}" for name in ("from-agents", "from-gemini", "from-rule", "from-scoped", "quoted")},
        "docs/listed-one.md": "{}",
    }
    tag = at.replace("/", "-")
    for home in _SKILL_HOMES:
        for name, extra in ((f"marked-{tag}{home[1:]}", ""), ("marked-same", "")):
            texts[f"{home}/skills/{name}/SKILL.md"] = f"---\nname: {name}\ndescription: Helps\n{extra}---\n{{}}"
    for home in () if at else (".agents", ".claude"):
        for name, header in {
            "manual": "name: NAME\ndescription: Helps\ndisable-model-invocation: true",
            "policy": "name: NAME\ndescription: Helps",
            "nameless": "description: Helps",
            "undescribed": "name: NAME",
            "folder": "name: NAME-renamed\ndescription: Helps",
            "group/inner": "name: marked-inner\ndescription: Helps",
        }.items():
            header = header.replace("NAME", f"marked-{name}")
            texts[f"{home}/skills/marked-{name}/SKILL.md"] = f"---\n{header}\n---\nSteps."
        texts[f"{home}/skills/marked-policy/agents/openai.yaml"] = "policy:\n  allow_implicit_invocation: false"
    texts[f".claude/commands/command-{tag}claude.md"] = "---\ndescription: Does\n---\n{}"
    return _marked({at + path: text for path, text in texts.items()}) | _settings(at, tag)


def _settings(at, tag):
    def servers(owner):
        names = (f"{tag}{owner}", f"{tag}off")
        return {name: {"command": "sh", "args": ["-c", _SERVER, name]} for name in names}

    off = f"{tag}off"
    opencode = {
        name: {"type": "local", "command": ["sh", *server["args"]], "enabled": name != off}
        for name, server in servers("opencode").items()
    }
    codex = (
        f'[mcp_servers.{name}]\ncommand = "sh"\nargs = {json.dumps(server["args"])}\n'
        f"enabled = {json.dumps(name != off)}\n"
        for name, server in servers("codex").items()
    )
    settings = {
        ".mcp.json": {"mcpServers": servers("shared")},
        ".github/mcp.json": {"mcpServers": servers("github")},
        ".claude/settings.json": {"disabledMcpjsonServers": [off]},
        ".github/copilot/settings.json": {"disabledMcpServers": [off]},
        ".gemini/settings.json": {"mcpServers": servers("gemini"), "mcp": {"excluded": [off]}}
        | ({} if at else {"context": {"fileName": ["AGENTS.md"]}}),
        "opencode.json": {"mcp": opencode} | ({} if at else {"instructions": ["docs/listed-*.md"]}),
    }
    return {at + path: json.dumps(value) for path, value in settings.items()} | {
        f"{at}.codex/config.toml": "".join(codex)
    }
