"""Reading the layer."""

import os
from typing import Annotated

from majordomus.capabilities.call import Call
from majordomus.capabilities.registry import capability
from majordomus.errors import Refusal
from majordomus.layer.prompts import load_prompts
from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule, find_rule, load_rules
from majordomus.views import json_types as shapes


@capability("read")
def rules(call: Call, path: Annotated[str, "Only the active rules that apply to this file"] = "") -> shapes.Rules:
    """The repository's rules."""
    found = load_rules(Reader(call.checkout.root))
    if path:
        if not (inside := call.checkout.relative(os.path.join(call.folder, path))):
            raise Refusal(f"{path}: outside this checkout; name a path inside {call.checkout.root}")
        found = [one for one in found if one.is_active and one.applies_to(inside)]
    return {"rules": [_described(one) for one in found]}


@capability("read")
def rule(call: Call, id: Annotated[str, "Its id, or id@version"]) -> shapes.RuleText:
    """One rule, with its text."""
    found = find_rule({one.id: one for one in load_rules(Reader(call.checkout.root))}, id)
    return {**_described(found), "text": found.text}


@capability("read")
def prompts(call: Call) -> shapes.Prompts:
    """The repository's prompts."""
    return {
        "prompts": [
            {"name": one.name, "file": one.file, "description": str(one.header().get("description", ""))}
            for one in load_prompts(Reader(call.checkout.root))
        ]
    }


@capability("read")
def evidence(call: Call) -> shapes.Evidence:
    """Each guarantee with its verdict for this tree. No test is run."""
    from majordomus.runs.evidence import verdicts

    return {"guarantees": verdicts(call.space)}


def _described(one: Rule) -> shapes.Rule:
    header = one.header
    return {
        "id": one.id,
        "version": header.version,
        "file": one.file,
        "summary": one.summary,
        "status": header.status,
        "blocking": header.severity == "blocking",
        "applies": "always" if one.is_always_on else "by path" if one.paths else "on request",
        "paths": one.paths,
        "depends_on": header.depends_on,
        "tags": header.tags,
        "check": header.check or None,
        "tests": one.tests,
    }
