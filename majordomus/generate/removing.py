"""Taking out all that was generated."""

from collections.abc import Iterable

from majordomus.files import read_bytes
from majordomus.generate.artifacts import MARKER_LINE, Artifact
from majordomus.generate.outcome import Outcome, carry_out
from majordomus.generate.ownership import Ownership, load_ownership
from majordomus.generate.plan import make_plan
from majordomus.git.checkout import Checkout
from majordomus.layer.paths import require_layer
from majordomus.layer.reader import Reader
from majordomus.state.folder import FolderLock


def remove(checkout: Checkout, *, force: bool = False) -> Outcome:
    root = checkout.root
    with FolderLock(root):
        reader = Reader(root)
        ours = load_ownership(reader)
        # The layer may be broken or absent, and is needed only to give rewritten imports their content back.
        adopted = (read_bytes(f"{root}/{line[1]}") or b"" for line in ours.of_kind("adopted"))
        needs_layer = any(map(MARKER_LINE.search, adopted))
        artifacts = _outputs(reader, ours) if needs_layer else ()
        plan = make_plan(reader.tree, artifacts, ours, removing=True)
        if not plan.changes:
            require_layer(root)
        return carry_out(checkout, plan, force)


def _outputs(reader: Reader, ours: Ownership) -> Iterable[Artifact]:
    # Seldom needed, and they load the parsers.
    from majordomus.generate.outputs import outputs
    from majordomus.generate.rendering import Renderer
    from majordomus.layer.contents import load_layer

    return outputs(reader, load_layer(reader), Renderer(reader), ours)
