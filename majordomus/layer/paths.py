"""Where the layer's files are: in the checkout or, after `init --local`, in git's common directory."""

import os

from majordomus.errors import Refusal
from majordomus.git.checkout import Checkout, checkout_at

LAYER = ".ai"
MANIFEST = ".ai/manifest.yaml"
RECORD = ".ai/generated.lock"
POLICY = ".ai/repo/policy.yaml"
POLICY_SCHEMA = ".ai/policy.schema.json"
GUARANTEES = ".ai/repo/guarantees.yaml"
PROMPTS = ".ai/repo/prompts"
RULES = ".ai/repo/rules"
SKILLS = ".ai/repo/skills"
OVERRIDES = ".ai/repo/templates"


def layer_home(root: str) -> str | None:
    """The folder that holds this checkout's `.ai/`. The repository's own layer goes before a local one."""
    has_our_manifest = _has_our_manifest(root)
    if has_our_manifest and os.path.lexists(f"{root}/{POLICY}"):
        return root
    checkout = checkout_at(root)
    if checkout and has_local_layer(checkout):
        return checkout.common_dir
    return root if has_our_manifest else None


def has_local_layer(checkout: Checkout) -> bool:
    """Whether the repository has one, be it in use in this checkout or not."""
    return os.path.isfile(f"{checkout.common_dir}/{MANIFEST}")


def _has_our_manifest(root: str) -> bool:
    """Whether the manifest is ours, and not another tool's. If it is too damaged to tell, our record decides."""
    manifest = f"{root}/{MANIFEST}"
    return os.path.isfile(manifest) and (
        _names(manifest, b"ai-repository/") or _names(f"{root}/{RECORD}", b"majordomus")
    )


def _names(path: str, word: bytes) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb", buffering=0) as file:
            return word in file.read(8192)
    except OSError:
        return True  # Whoever reads it next says what is wrong.


def is_supervised(root: str) -> bool:
    return layer_home(root) is not None


def is_local(root: str) -> bool:
    return layer_home(root) not in (None, root)


def shown_path(root: str, path: str) -> str:
    """How to name a file of the layer to a person: from the root, or in full where the layer is local."""
    home = layer_home(root)
    return path if home in (None, root) else f"{home}/{path}"


def refuse_foreign_layer(root: str) -> None:
    if os.path.isfile(f"{root}/{MANIFEST}") and layer_home(root) != root:
        way = "stay with" if is_local(root) else "to work beside it, run"
        raise Refusal(f"{root}: {LAYER}/ is another tool's, going by its manifest; {way} `majordomus init --local`")


def require_layer(root: str) -> None:
    if not is_supervised(root):
        refuse_foreign_layer(root)
        # Only this refusal needs git and the guards, which every hook would otherwise load.
        from majordomus.git.tree import Tree
        from majordomus.guard.overwriting import require_checked_out

        require_checked_out(Tree(root), [MANIFEST])
        raise Refusal(f"{root}: no {MANIFEST} here; run `majordomus init`")
