"""What an agent gets twice. Each cause is one warning, however many agents and files it touches."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Literal

from majordomus.layer.markers import BEGIN
from majordomus.layer.policy import Policy
from majordomus.loads.files import Files
from majordomus.loads.model import Loaded
from majordomus.providers.parts import SHARED_INSTRUCTIONS
from majordomus.providers.registry import PROVIDERS
from majordomus.text import listing
from majordomus.views.findings import warning
from majordomus.views.json_types import Finding

Cause = Literal["our block", "a file", "the same text", "a skill"]
_LEAST_BYTES = 200  # Files that share less, and are not copies, merely have a heading or a sentence in common.
_REMEDIES: dict[Cause, str] = {
    "a file": "it reads that by itself too, so take out the import or the link",
    "the same text": "keep it in one place",
    "a skill": "keep one copy",
}


def repeats(files: Files, policy: Policy, loads: Mapping[str, list[Loaded]]) -> Iterator[Finding]:
    titles: dict[Cause, dict[str, None]] = {}
    places: dict[Cause, dict[str, None]] = {}
    for name, load in loads.items():
        for first, second in (*_repeated_text(load), *_repeated_skills(load)):
            cause = _cause(files, first, second)
            titles.setdefault(cause, {})[PROVIDERS[name].title] = None
            places.setdefault(cause, {}).update({one.imported_by or one.path: None for one in (first, second)})
    for cause, agents in titles.items():
        paths = list(places[cause])
        remedy = _REMEDIES.get(cause) or _way_to_one_block(policy, paths, list(agents))
        subject = f"{' and '.join(agents)} {'gets' if len(agents) == 1 else 'get'}"
        yield warning("twice", f"{subject} {cause} twice, from {listing(paths, 4)}; {remedy}")


def _repeated_text(load: list[Loaded]) -> Iterator[tuple[Loaded, Loaded]]:
    """Text with a scope counts only where the first copy has the same scope, or none."""
    told = sorted((one for one in load if one.when in ("always", "by path")), key=lambda one: one.when != "always")
    first_in: dict[tuple[str, ...], int] = {}
    for index, one in enumerate(told):
        paragraphs, scope = set(one.paragraphs()), sorted(one.paths)
        shared: Counter[int] = Counter()
        for paragraph in paragraphs:
            earlier = first_in.get((paragraph,), first_in.setdefault((paragraph, *scope), index))
            if earlier != index:
                shared[earlier] += len(paragraph)
        enough = min(_LEAST_BYTES, sum(map(len, paragraphs)))
        yield from ((told[earlier], one) for earlier, size in sorted(shared.items()) if size >= enough)


def _repeated_skills(load: list[Loaded]) -> Iterator[tuple[Loaded, Loaded]]:
    first: dict[tuple[str, ...], Loaded] = {}
    for one in load:
        if one.kind == "skill" and (earlier := first.setdefault((one.name, *one.paths), one)) is not one:
            yield earlier, one


def _cause(files: Files, first: Loaded, second: Loaded) -> Cause:
    if first.kind == "skill":
        return "a skill"
    if files.real(first.path) == files.real(second.path):
        return "a file"
    return "our block" if all(BEGIN in (files.text(one.path) or "") for one in (first, second)) else "the same text"


def _way_to_one_block(policy: Policy, paths: list[str], told_twice: list[str]) -> str:
    """The remedy for a repeated block: move the other agent's block to a file that the rest do not read."""
    steps = []
    for provider in (PROVIDERS[name] for name in policy.providers):
        instructions, unshared = provider.instructions, provider.loading.unshared_file
        if instructions.file == SHARED_INSTRUCTIONS or instructions.file not in paths or provider.title in told_twice:
            continue
        if unshared:
            steps.append(f"set `{provider.id}: {{bootstrap: {unshared}}}` under `providers` in the policy")
        elif instructions.setting:
            steps.append(f"add {SHARED_INSTRUCTIONS} to {instructions.setting}")
    return ", ".join([*steps, "then run `majordomus generate`"]) if steps else "let it reach only one of those files"
