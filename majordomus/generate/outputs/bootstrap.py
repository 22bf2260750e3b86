"""Which instruction files get a block, and what it says, so that each agent is told everything once."""

import os

from msgspec import Struct

from majordomus.generate.artifacts import Block
from majordomus.generate.merge.blocks import own_text
from majordomus.generate.outputs.rule_sections import MOST_BYTES, Index, rule_sections
from majordomus.generate.outputs.rules import needs_no_bootstrap
from majordomus.generate.rendering import Renderer
from majordomus.guard.overwriting import one_name
from majordomus.layer.contents import Layer
from majordomus.layer.markers import find_block
from majordomus.layer.paths import LAYER, OVERRIDES, POLICY, RULES
from majordomus.layer.policy import Policy, ProviderOptions
from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule
from majordomus.loads.imports import loaded_files
from majordomus.providers.instruction_files import fallbacks_in_use, harmless_file
from majordomus.providers.parts import SHARED_INSTRUCTIONS
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS

_INDEX = Index(f"in `{RULES}/`", lambda rule: f"{rule.name}.md")


class Bootstrap(Struct):
    path: str
    readers: list[Provider] = []
    audience: list[Provider] = []  # Those that it is written for: its readers, and those of its copies.
    inlined: set[str] = set()  # The rules that it holds whole, by name.
    body: str = ""
    sources: tuple[str, ...] = ()

    def block(self) -> Block:
        return Block(self.path, self.body, self.sources)


def bootstraps(reader: Reader, layer: Layer, renderer: Renderer) -> list[Bootstrap]:
    targets = {name: _targets(reader, PROVIDERS[name], layer) for name in sorted(layer.policy.providers)}
    by_file: dict[str, Bootstrap] = {}
    # AGENTS.md first: it is the one that the others import.
    for name in sorted(targets, key=lambda name: targets[name][0] != SHARED_INSTRUCTIONS):
        provider = PROVIDERS[name]
        reached = [file for file in loaded_files(reader, provider, targets[name]) if file in by_file]
        places = {one_name(reader.tree, path): path for path in targets[name]}
        for file in reached[:1] if reached and SHARED_INSTRUCTIONS not in targets[name] else places:
            by_file.setdefault(file, Bootstrap(places.get(file, file))).readers.append(provider)
    planned = list(by_file.values())
    for bootstrap in planned:
        bootstrap.audience = _audience(reader, layer, bootstrap, planned)
        _write(reader, layer, bootstrap, renderer)
    return planned


def rules_held_for(reader: Reader, provider: Provider, rules: list[Rule], planned: list[Bootstrap]) -> set[str]:
    """The names of the rules that the provider's instruction files hold in full, in our block or the user's text."""
    read = (one for one in planned if provider in one.readers or one.path in provider.instructions.merged)
    return {name for one in read for name in one.inlined} | _written_by_hand(reader, provider, rules)


def hand_written(reader: Reader, provider: Provider) -> str:
    """The user's own text in the instruction files that it loads."""
    instructions = provider.instructions
    names = [*instructions.loaded(reader.root, personal=False), *instructions.merged]
    if not any(os.path.isfile(f"{reader.root}/{name}") for name in (*names, *_shared_replacements(provider))):
        names = [SHARED_INSTRUCTIONS] if provider.instructions.replacing else []
    return "\n".join(users_text(reader, file) for file in loaded_files(reader, provider, names))


def _written_by_hand(reader: Reader, provider: Provider, rules: list[Rule]) -> set[str]:
    if (
        not (always := [rule for rule in rules if rule.is_always_on])
        or not (text := hand_written(reader, provider)).strip()
    ):
        return set()
    lines = _as_lines(text)
    return {rule.name for rule in always if _as_lines(rule.text) in lines}


def _as_lines(text: str) -> str:
    return "\n" + "".join(f"{line.strip()}\n" for line in text.split("\n") if line.strip())


def _needed_by(reader: Reader, readers: list[Provider], rules: list[Rule]) -> list[Rule]:
    """The rules that at least one of `readers` gets from no file of its own, and so needs in the block."""
    needed = set()
    for provider in readers:
        unsettled = (rule for rule in rules if rule.name not in needed)
        lacking = [one for one in unsettled if not needs_no_bootstrap(provider, one) and one.is_given_to(provider.id)]
        needed |= {rule.name for rule in lacking} - _written_by_hand(reader, provider, lacking)
    return [rule for rule in rules if rule.name in needed and rule.applies != "manual"]


def _audience(reader: Reader, layer: Layer, bootstrap: Bootstrap, planned: list[Bootstrap]) -> list[Provider]:
    """The providers to write this block for. Files that one agent reads together get the same text where they can."""
    merged = {file for one in planned for provider in one.readers for file in provider.instructions.merged}
    if bootstrap.path not in merged:
        return bootstrap.readers
    own = users_text(reader, bootstrap.path)
    alike = (one for one in planned if one.path in merged and users_text(reader, one.path) == own)
    together = [provider for one in alike for provider in one.readers]
    limited = _needed_by(reader, together, [rule for rule in layer.rules if rule.header.providers])
    return together if all(rule.is_given_to(one.id) for rule in limited for one in together) else bootstrap.readers


def users_text(reader: Reader, path: str) -> str:
    return own_text(reader.users_text(path) or "", path)


def reads_shared_file(reader: Reader, provider: Provider) -> bool:
    """Whether it reads a hand-written AGENTS.md today, which a file of its own would put an end to."""
    others = _shared_replacements(provider)
    if provider.instructions.file not in others or any(os.path.lexists(f"{reader.root}/{file}") for file in others):
        return False
    return bool(users_text(reader, SHARED_INSTRUCTIONS).strip())


def _shared_replacements(provider: Provider) -> list[str]:
    """The files that it reads in place of AGENTS.md. A .local file is one person's, so it is left out."""
    return [file for file in provider.instructions.replacing if ".local." not in file]


def _out_of_others_sight(reader: Reader, provider: Provider, layer: Layer, files: list[str]) -> list[str]:
    """Its instruction files. One that only it reads comes first if another agent would otherwise get two blocks."""
    usual, unshared = files[0], provider.loading.unshared_file
    others = [PROVIDERS[name] for name in layer.policy.providers if name != provider.id] if unshared else []
    onlookers = [one for one in others if usual in (*one.instructions.merged, *one.instructions.beside)]
    if not onlookers:
        return files
    theirs = {one_name(reader.tree, file) for other in others for file in _targets(reader, other, layer)}
    if theirs.intersection(loaded_files(reader, provider, [usual])):
        return files  # By a link or an import, one block serves both.
    if find_block(reader.users_text(unshared) or "", unshared):
        return [unshared, *files]
    stays = _is_taken_once(reader, layer, usual, onlookers) or reader.tree.ignored([reader.tree.resolve(unshared)])
    return files if stays else [unshared, *files]


def _is_taken_once(reader: Reader, layer: Layer, file: str, onlookers: list[Provider]) -> bool:
    """Whether they take the file for a copy of another, as long as it has the same block."""
    text, merged = users_text(reader, file).strip(), {name for one in onlookers for name in one.instructions.merged}
    if text:  # Without the block it would differ, and the user's own text would come twice.
        return any(users_text(reader, other).strip() == text for other in merged - {file})
    everyone = [PROVIDERS[name] for name in layer.policy.providers]
    are_alike = not users_text(reader, SHARED_INSTRUCTIONS).strip() and not _needed_by(reader, everyone, layer.rules)
    return are_alike and all(one.instructions.merged for one in onlookers)


def _targets(reader: Reader, provider: Provider, layer: Layer) -> list[str]:
    root, policy = reader.root, layer.policy
    named = {name: options.bootstrap for name, options in policy.providers.items()}
    files = (
        [SHARED_INSTRUCTIONS]
        if reads_shared_file(reader, provider)
        else _out_of_others_sight(reader, provider, layer, provider.instructions.loaded(root, personal=False))
    )
    chosen = named[provider.id] or harmless_file(root, files, fallbacks_in_use(root, named, personal=False))
    if chosen != SHARED_INSTRUCTIONS:
        return [chosen]
    in_its_place = [file for file in _shared_replacements(provider) if users_text(reader, file).strip()][:1]
    # Other tools read AGENTS.md too, and an override is often one person's own.
    return (
        [SHARED_INSTRUCTIONS, *in_its_place]
        if provider.instructions.file == SHARED_INSTRUCTIONS
        else in_its_place or [SHARED_INSTRUCTIONS]
    )


def template_values(policy: Policy, readers: list[Provider]) -> dict[str, object]:
    options = [(one, policy.providers.get(one.id, ProviderOptions())) for one in readers]
    return {
        "project": {"name": policy.project.name, "summary": policy.project.summary},
        "commands": policy.commands,
        "providers": [one.id for one in readers],
        "hooks": any(option.hooks for one, option in options if one.hooks),
        "mcp": any(option.mcp for _, option in options),
    }


def _write(reader: Reader, layer: Layer, bootstrap: Bootstrap, renderer: Renderer) -> None:
    policy, audience = layer.policy, bootstrap.audience
    values = template_values(policy, audience)
    text = renderer.ours("bootstrap.md.j2", **values)
    for name in (f"{OVERRIDES}/bootstrap.md.j2", f"{OVERRIDES}/{os.path.basename(bootstrap.path)}.j2"):
        if (source := reader.text(name, LAYER)) is not None:
            text = renderer.theirs(name, source, values)
    limits = [one.instructions.default_limit for one in audience if one.instructions.default_limit]
    taken = len(text.encode()) + len(users_text(reader, bootstrap.path).encode()) + 500
    room = min([MOST_BYTES, *(limit - taken for limit in limits)])
    rules = _needed_by(reader, audience, layer.rules)
    sections, bootstrap.inlined = rule_sections(rules, room, _INDEX)
    bootstrap.sources = (POLICY, *(rule.file for rule in rules))
    bootstrap.body = "\n" + "\n\n".join([text.strip(), *sections]) + "\n"
