"""Where the layer's files are: in the checkout or, after `init --local`, in git's common directory."""

import os

from majordomus.errors import Refusal
from majordomus.git.checkout import checkout_at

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
    if os.path.isfile(f"{root}/{MANIFEST}"):
        return root
    checkout = checkout_at(root)
    return checkout.common_dir if checkout and os.path.isfile(f"{checkout.common_dir}/{MANIFEST}") else None


def is_supervised(root: str) -> bool:
    return layer_home(root) is not None


def is_local(root: str) -> bool:
    return layer_home(root) not in (None, root)


def require_layer(root: str) -> None:
    if not is_supervised(root):
        # Only this refusal needs git and the guards, which every hook would otherwise load.
        from majordomus.git.tree import Tree
        from majordomus.guard.overwriting import require_checked_out

        require_checked_out(Tree(root), [MANIFEST])
        raise Refusal(f"{root}: no {MANIFEST} here; run `majordomus init`")
