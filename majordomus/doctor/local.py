"""What a local layer asks for and cannot deliver, since it writes nothing in the checkout."""

from collections.abc import Iterator

from majordomus.layer.contents import Layer
from majordomus.layer.paths import LAYER, OVERRIDES, POLICY, SKILLS
from majordomus.layer.reader import Reader
from majordomus.views.findings import passed, warning
from majordomus.views.json_types import Finding


def undelivered(reader: Reader, layer: Layer) -> Iterator[Finding]:
    yield passed("local", f"the layer is in {reader.shown(LAYER)}/, and nothing is generated in the checkout")
    policy, file = layer.policy, reader.shown(POLICY)
    parts = {
        f"{reader.shown(SKILLS)}/": layer.skills,
        f"{file}: mcp_servers": policy.mcp_servers,
        f"{file}: env": policy.env.path or policy.env.variables,
        f"{file}: export": policy.export,
        f"{reader.shown(OVERRIDES)}/": reader.files_under(OVERRIDES, ".md.j2"),
    }
    for place, is_used in parts.items():
        if is_used:
            remedy = "`majordomus init` moves the layer into the repository"
            yield warning("local", f"{place}: a local layer cannot deliver that to agents; {remedy}")
