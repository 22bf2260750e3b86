"""`doctor`. A fault of the repository fails; a gap in this person's own set-up is a warning."""

from collections.abc import Callable, Iterable, Iterator

from majordomus.doctor import commands, local, memory, personal, repeats, sizes, unshared, wiring
from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout
from majordomus.layer.contents import Layer, load_layer
from majordomus.layer.paths import require_layer
from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.loads.model import load_of
from majordomus.providers.registry import PROVIDERS
from majordomus.sessions.caller import Caller
from majordomus.text import count
from majordomus.views.findings import failed, passed, summarise, warning
from majordomus.views.json_types import Finding, Findings


def examine(checkout: Checkout, caller: Caller, resolve: commands.Resolver, *, repository_only: bool) -> Findings:
    require_layer(checkout.root)
    return summarise(_findings(checkout, caller, resolve, repository_only))


def _findings(
    checkout: Checkout, caller: Caller, resolve: commands.Resolver, repository_only: bool
) -> Iterator[Finding]:
    reader = Reader(checkout.root)
    try:
        layer = load_layer(reader)
    except Refusal as problem:
        yield failed("layer", str(problem))
        unchecked = "the prompts, the generated files, what each agent loads, the named commands and your own set-up"
        yield warning("unchecked", f"{unchecked} cannot be checked until that is mended")
    else:
        parts = [
            count(len(layer.rules), "rule"),
            count(len(layer.prompts), "prompt"),
            count(len(layer.skills), "skill"),
        ]
        yield passed("layer", f"the policy, {', '.join(parts[:2])} and {parts[2]} parse")
        yield from _guarded("prompts", lambda: wiring.prompts_render(checkout, layer))
        are_current = False
        if reader.is_local:
            yield from _guarded("local", lambda: local.undelivered(reader, layer))
        else:
            generated = list(_guarded("generated", lambda: wiring.generated_files(reader, layer)))
            are_current = all(finding["status"] == "passed" for finding in generated)
            yield from generated
            yield from _guarded("instructions", lambda: _loads(reader, layer))
        yield from _guarded("commands", lambda: commands.named_commands(reader, layer, resolve))
        if not repository_only:
            # A shim is run only when it is known to be ours.
            own = _guarded("set-up", lambda: personal.own_setup(checkout, layer.policy, are_current))
            # A local layer puts nothing in .envrc.
            yield from (finding for finding in own if not (reader.is_local and finding["check"] == "direnv"))
    yield from _guarded("state", lambda: memory.stored_state(checkout, caller))


def _loads(reader: Reader, layer: Layer) -> Iterator[Finding]:
    files = Files(reader)
    loads = {name: load_of(files, PROVIDERS[name], personal=True) for name in layer.policy.providers}
    yield from sizes.sizes(files, loads)
    yield from wiring.hidden_bootstraps(reader, layer)
    yield from repeats.repeats(files, layer.policy, loads)
    yield from unshared.unshared(files, layer, loads)


def _guarded(check: str, findings: Callable[[], Iterable[Finding]]) -> Iterator[Finding]:
    try:
        yield from findings()
    except Refusal as problem:
        yield failed(check, str(problem))
