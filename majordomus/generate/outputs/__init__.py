"""Everything that a layer asks for."""

import json
import os
from collections.abc import Iterator

from majordomus.errors import Refusal
from majordomus.generate.artifacts import Artifact, File, marker
from majordomus.generate.outputs.bootstrap import bootstraps
from majordomus.generate.outputs.envrc import envrc_block
from majordomus.generate.outputs.mcp_servers import server_outputs
from majordomus.generate.own_entries import hook_entries
from majordomus.generate.ownership import Ownership
from majordomus.generate.rendering import Renderer, render
from majordomus.layer.contents import Layer
from majordomus.layer.paths import POLICY, SKILLS
from majordomus.layer.prompts import Prompt
from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule
from majordomus.providers import AGENTS, PROVIDERS, Agent, Provider
from majordomus.providers.base import markdown
from majordomus.text import one_line

# Values that differ from one moment to the next, which a generated file cannot hold.
_LIVE_VALUES = ("git", "peers", "task", "provider")


def outputs(reader: Reader, layer: Layer, renderer: Renderer, ours: Ownership) -> Iterator[Artifact]:
    policy = layer.policy
    was_empty = bool(ours.about(".envrc", "was-empty"))
    yield envrc_block(policy.env, reader.users_text(".envrc"), renderer, was_empty=was_empty)
    instructions = bootstraps(reader, layer, renderer)
    yield from (bootstrap.block() for bootstrap in instructions)
    commands = [(prompt, _command_body(layer, prompt, renderer)) for prompt in layer.prompts]
    providers = [PROVIDERS[name] for name in sorted(policy.providers)]
    for provider in providers:
        if isinstance(provider, Agent) and policy.providers[provider.id].hooks:
            yield from _hooks(provider, renderer)
        yield from server_outputs(reader, policy, provider)
        if provider.rules_folder:
            inlined = {name for one in instructions if provider in one.readers for name in one.inlined}
            yield from _rule_files(provider, layer.rules, inlined)
        for prompt, body in commands if provider.commands_folder else ():
            text = provider.command_text(prompt.header(provider.id), body, marker(prompt.file))
            yield File(command_path(provider, prompt.name), text.encode(), prompt.file)
    for folder in sorted({provider.skills_folder for provider in providers}):
        for skill in layer.skills:
            for name, content in skill.files.items():
                source = f"{SKILLS}/{skill.name}/{name}"
                yield File(f"{folder}/{skill.name}/{name}", content, source, name in skill.executable)
    if policy.export:
        yield from _exported(policy.export, renderer)


def rule_path(provider: Provider, name: str) -> str:
    return f"{provider.rules_folder}/{name}{provider.rule_suffix}"


def command_path(provider: Provider, name: str) -> str:
    return f"{provider.commands_folder}/{name}{provider.command_suffix}"


def _hooks(agent: Agent, renderer: Renderer) -> Iterator[Artifact]:
    yield from _shims(agent, renderer)
    yield from hook_entries(agent)


def _shims(agent: Agent, renderer: Renderer) -> Iterator[File]:
    for event in dict.fromkeys(event for event, _, _ in agent.hooks):
        text = renderer.ours("shim.sh.j2", provider=agent.id, event=event, marker=marker(POLICY))
        yield File(agent.shim(event), text.encode(), executable=True)


def _rule_files(provider: Provider, rules: list[Rule], inlined: set[str]) -> Iterator[File]:
    for rule in rules:
        on_request = rule.header.on_request and not rule.paths
        if not rule.is_active or not rule.text or (on_request and not provider.has_rules_on_request):
            continue
        description = one_line(rule.header.description or (rule.summary if on_request else ""), 2000)
        header, path = (
            provider.rule_header(description, rule.paths, on_request),
            rule_path(provider, rule.name),
        )
        # The editors have their own rule files whatever AGENTS.md holds, since not all their modes read it.
        if rule.name in inlined and isinstance(provider, Agent):
            placeholder = f"<!-- {marker(rule.file)} The instruction file holds this rule. -->\n"
            yield File(path, placeholder.encode(), rule.file, alone=markdown(header, "", rule.text).encode())
        else:
            yield File(path, markdown(header, marker(rule.file), rule.text).encode(), rule.file)


def _command_body(layer: Layer, prompt: Prompt, renderer: Renderer) -> str:
    if any(prompt.may_use(name) for name in _LIVE_VALUES):
        return renderer.ours("command.md.j2", name=prompt.name).strip()
    project = layer.policy.project
    values = {"name": project.name or "this repository", "summary": project.summary}
    return prompt.render({"project": values, "commands": layer.policy.commands}, renderer.theirs)


def _exported(folder: str, renderer: Renderer) -> Iterator[File]:
    if os.path.isabs(folder) or not folder.isprintable():
        raise Refusal(f"{POLICY}: export must be a folder of this repository, such as `share`")
    for name in ("session-start.sh", "session-start.fish"):
        yield File(
            f"{folder}/shell/{name}", render(f"{name}.j2", agents=AGENTS.values(), marker=marker(POLICY)).encode()
        )
    for agent in AGENTS.values():
        home = f"{folder}/hooks/{agent.id}"
        for shim in _shims(agent, renderer):
            yield File(f"{home}/{os.path.basename(shim.path)}", shim.content, executable=True)
        fragment = {"hooks": {name: [group] for _, name, group in agent.hook_groups()}}
        yield File(f"{home}/{os.path.basename(agent.hooks_file)}", f"{json.dumps(fragment, indent=2)}\n".encode())
