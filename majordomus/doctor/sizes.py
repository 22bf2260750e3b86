"""How much each agent is sent on every turn. Only sizes and names are told: a file may be private."""

from collections.abc import Iterator, Mapping

from majordomus.loads.files import Files
from majordomus.loads.model import Loaded, bytes_every_turn, chains_of, load_of
from majordomus.providers.loading import Start
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.text import listing, path_text
from majordomus.views.findings import failed, passed, warning
from majordomus.views.json_types import Finding

HEAVY_BYTES = 40_000  # About 10,000 tokens.
_REMEDY = "move parts to rules that have `paths`"


def sizes(files: Files, loads: Mapping[str, list[Loaded]]) -> Iterator[Finding]:
    heavy: dict[str, list[Loaded]] = {}
    for name, load in loads.items():
        provider = PROVIDERS[name]
        chains = chains_of(files, provider, personal=True)
        if cut := {folder: chain for folder, chain in {".": load, **chains}.items() if any(one.cut for one in chain)}:
            yield _cut(files, provider, cut)
            continue
        folder, most = _heaviest_start(files, provider, load, chains)
        nested = "" if folder == "." else f", and {bytes_every_turn(most):,}{_when_started_in(folder)}"
        limit = _limit(files, provider, ".")
        ending = "it has no limit" if limit is None else f"its limit is {limit:,}"
        yield passed(name, f"loads {bytes_every_turn(load):,} bytes on every turn ({_largest(load)}){nested}; {ending}")
        if bytes_every_turn(most) > HEAVY_BYTES:
            heavy[f"{provider.title} loads {bytes_every_turn(most):,} bytes{_when_started_in(folder)}"] = most
    if heavy:
        largest = _largest([one for load in heavy.values() for one in load])
        yield warning("load", f"heavy on every turn: {', '.join(heavy)}; the largest first: {largest}; {_REMEDY}")


def _heaviest_start(
    files: Files, provider: Provider, at_root: list[Loaded], chains: Mapping[str, list[Loaded]]
) -> tuple[str, list[Loaded]]:
    if chains:
        folder = max(chains, key=lambda folder: bytes_every_turn(chains[folder]))
        if bytes_every_turn(load := load_of(files, provider, folder, personal=True)) > bytes_every_turn(at_root):
            return folder, load
    return ".", at_root


def _cut(files: Files, provider: Provider, cut: Mapping[str, list[Loaded]]) -> Finding:
    """The finding for instructions that pass the agent's limit. `cut` is by starting folder, with the root first."""
    folder, *others = cut
    size = bytes_every_turn(cut[folder]) + sum(one.cut for one in cut[folder])
    reading = f"has {size:,} bytes to load on every turn{_when_started_in(folder)} ({_largest(cut[folder])})"
    loss = (
        f"cuts all past {_limit(files, provider, folder):,}, in {listing([one.path for one in cut[folder] if one.cut])}"
    )
    elsewhere = f", and likewise when started in {listing(others, 3)}" if others and folder != "." else ""
    # What fits the provider's own default is cut only by a setting, which may be this person's.
    report = failed if size > (provider.instructions.default_limit or 0) else warning
    return report(provider.id, f"{reading}, and {loss}{elsewhere}; shorten it, or {_REMEDY}")


def _limit(files: Files, provider: Provider, folder: str) -> int | None:
    return provider.loading.choose(Start(files.reader.root, folder, True, files.text)).limit


def _largest(load: list[Loaded]) -> str:
    always = sorted((one for one in load if one.when == "always"), key=lambda one: -one.size - one.cut)
    return listing(list(dict.fromkeys(one.path for one in always)), 3) or "nothing"


def _when_started_in(folder: str) -> str:
    return "" if folder == "." else f" when started in {path_text(folder)}"
