"""Where the layer's files are."""

import os

from majordomus.errors import Refusal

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


def is_supervised(root: str) -> bool:
    return os.path.isfile(f"{root}/{MANIFEST}")


def require_layer(root: str) -> None:
    if not is_supervised(root):
        # Only this refusal needs git and the guards, which every hook would otherwise load.
        from majordomus.git.tree import Tree
        from majordomus.guard.overwriting import require_checked_out

        require_checked_out(Tree(root), [MANIFEST])
        raise Refusal(f"{root}: no {MANIFEST} here; run `majordomus init`")
