"""Everything in the layer that is generated from."""

from msgspec import Struct

from majordomus.layer.policy import Policy, load_policy
from majordomus.layer.prompts import Prompt, load_prompts
from majordomus.layer.rules import Rule, load_rules
from majordomus.layer.skills import Skill, load_skills


class Layer(Struct, frozen=True):
    policy: Policy
    rules: list[Rule]
    prompts: list[Prompt]
    skills: list[Skill]


def load_layer(root: str, policy: Policy | None = None) -> Layer:
    return Layer(policy or load_policy(root), load_rules(root), load_prompts(root), load_skills(root))
