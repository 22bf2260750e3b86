"""Rules, skills and servers that only some agents get, by accident.

What the layer holds goes to the agents that it was meant for. What is manual, switched off or ignored by git is
a choice too.
"""

import os
from collections.abc import Iterable, Iterator, Mapping

from majordomus.errors import Refusal
from majordomus.generate.record import load_record
from majordomus.layer.contents import Layer
from majordomus.loads.files import Files
from majordomus.loads.model import Loaded
from majordomus.loads.skills import skills
from majordomus.providers.loading import Start
from majordomus.providers.parts import OWN_SERVER
from majordomus.providers.registry import PROVIDERS
from majordomus.text import count, listing
from majordomus.views.findings import warning
from majordomus.views.json_types import Finding

Loads = Mapping[str, list[Loaded]]
Gaps = Iterator[tuple[Loaded, str]]  # A thing, and a provider that lacks it.


def unshared(files: Files, layer: Layer, loads: Loads) -> Iterator[Finding]:
    record = load_record(files.reader.tree) or ()
    ours = {line[1] for line in record if line[0] in ("file", "adopted")}
    kinds = {"rule": _rules(loads), "skill": _skills(files, layer, loads), "server": _servers(files, layer, loads)}
    for kind, found in kinds.items():
        gaps = [(one, name, real) for one, name in found if (real := files.real(one.path))]
        if kind != "server":  # The record's line for a settings file is about one entry.
            gaps = [(one, name, real) for one, name, real in gaps if not {one.path, real} & ours]
        private = files.reader.private({real for _, _, real in gaps})
        if shareable := [(one, name) for one, name, real in gaps if real not in private]:
            things = sorted({one.name if kind == "server" else one.path for one, _ in shareable})
            titles = ", ".join(dict.fromkeys(PROVIDERS[name].title for _, name in shareable))
            cause = f"only some agents get {count(len(things), kind)} ({listing(things, 3)}), and not {titles}"
            yield warning(
                "unshared", f"{cause}; `majordomus import --dry-run` shows what `majordomus import` would share"
            )


def _rules(loads: Loads) -> Gaps:
    rules = {one.path: one for load in loads.values() for one in load if one.kind == "rule" and not one.imported_by}
    said = [(one, set(one.paragraphs())) for one in rules.values() if one.when != "manual"]
    for name, load in loads.items():
        told = {paragraph for one in load if one.kind in ("instructions", "rule") for paragraph in one.paragraphs()}
        yield from ((one, name) for one, paragraphs in said if not paragraphs <= told)


def _skills(files: Files, layer: Layer, loads: Loads) -> Gaps:
    """A package's skills are compared as an agent that starts in the package finds them."""
    homes = {home for name in loads for home in PROVIDERS[name].skills}
    for folder in [".", *sorted({folder for home in homes for folder in files.folders_with(home)})]:
        start = Start(files.reader.root, folder, True, files.text)
        offered = {name: [one for one in skills(files, PROVIDERS[name], start) if not one.paths] for name in loads}
        everyones = [one for load in offered.values() for one in load]
        own = {_folder_name(one): one for one in everyones if folder == "." or one.path.startswith(f"{folder}/")}
        meant = {skill.called for skill in layer.skills} | {
            _folder_name(one) for one in everyones if one.when == "manual"
        }
        for name, load in offered.items():
            yield from ((own[skill], name) for skill in sorted(own.keys() - meant - set(map(_folder_name, load))))


def _folder_name(skill: Loaded) -> str:
    """The name to compare skills by, since agents differ on whether the folder or the front matter names one."""
    return os.path.basename(os.path.dirname(skill.path))


def _servers(files: Files, layer: Layer, loads: Loads) -> Gaps:
    started = {name: {one.name: one for one in load if one.kind == "server"} for name, load in loads.items()}
    everyones = {server: one for servers in started.values() for server, one in servers.items()}
    unplanned = everyones.keys() - {OWN_SERVER, *layer.policy.mcp_servers}
    shareable = {server for server in unplanned if not _is_restricted(files.reader.root, server, loads)}
    for name, servers in started.items():
        yield from ((everyones[server], name) for server in sorted(shareable - servers.keys()))


def _is_restricted(root: str, server: str, providers: Iterable[str]) -> bool:
    try:
        return any(PROVIDERS[name].servers.restriction(root, server) for name in providers)
    except Refusal:  # Settings that cannot be read may restrict it, so `import` would not share it either.
        return True
