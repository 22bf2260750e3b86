"""Everything that a layer asks for. Each module here makes one kind of output."""

from collections.abc import Iterator

from majordomus.generate.artifacts import Artifact
from majordomus.generate.outputs.bootstrap import bootstraps, rules_held_for
from majordomus.generate.outputs.commands import command_files
from majordomus.generate.outputs.envrc import envrc_block
from majordomus.generate.outputs.export import exported_files
from majordomus.generate.outputs.hooks import hook_outputs
from majordomus.generate.outputs.mcp_servers import server_outputs
from majordomus.generate.outputs.rules import rule_files
from majordomus.generate.outputs.skills import skill_files
from majordomus.generate.ownership import Ownership
from majordomus.generate.rendering import Renderer
from majordomus.layer.contents import Layer
from majordomus.layer.reader import Reader
from majordomus.providers.registry import PROVIDERS


def outputs(reader: Reader, layer: Layer, renderer: Renderer, ours: Ownership) -> Iterator[Artifact]:
    yield from settled_outputs(reader, layer, renderer, ours)
    yield from later_outputs(reader, layer, renderer, ours)


def settled_outputs(reader: Reader, layer: Layer, renderer: Renderer, ours: Ownership) -> Iterator[Artifact]:
    """Those that stay the same whichever files an import takes over."""
    policy = layer.policy
    was_empty = bool(ours.about(".envrc", "was-empty"))
    yield envrc_block(policy.env, reader.users_text(".envrc"), renderer, was_empty=was_empty)
    instructions = bootstraps(reader, layer, renderer)
    yield from (bootstrap.block() for bootstrap in instructions)
    providers = [PROVIDERS[name] for name in sorted(policy.providers)]
    held = {provider.id: rules_held_for(reader, provider, layer.rules, instructions) for provider in providers}
    for provider in providers:
        if policy.providers[provider.id].hooks:
            yield from hook_outputs(provider, renderer)
        yield from server_outputs(reader, policy, provider)
        yield from rule_files(provider, layer.rules, held)


def later_outputs(reader: Reader, layer: Layer, renderer: Renderer, ours: Ownership) -> Iterator[Artifact]:
    """Commands, skills and exports. Where a command or skill goes depends on which files were imported."""
    policy = layer.policy
    yield from command_files(reader, layer, renderer, ours)
    yield from skill_files(reader.tree, layer.skills, policy.providers, ours)
    if policy.export:
        yield from exported_files(policy.export, renderer)
