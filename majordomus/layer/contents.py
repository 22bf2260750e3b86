"""Everything in the layer that is generated from."""

from msgspec import Struct

from majordomus.layer.paths import POLICY
from majordomus.layer.policy import Policy, load_policy
from majordomus.layer.prompts import Prompt, load_prompts
from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule, load_rules
from majordomus.layer.skills import Skill, load_skills


class Layer(Struct, frozen=True):
    policy: Policy
    rules: list[Rule]
    prompts: list[Prompt]
    skills: list[Skill]


def load_layer(reader: Reader, policy: Policy | None = None) -> Layer:
    policy = policy or load_policy(reader)
    reader.admit([POLICY])  # Its text is about to be copied.
    return Layer(policy, load_rules(reader), load_prompts(reader), load_skills(reader))
