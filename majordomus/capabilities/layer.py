"""Reading the layer."""

import os
from typing import Annotated

from majordomus.capabilities.place import Place
from majordomus.capabilities.registry import ROUTE, TYPED, capability
from majordomus.capabilities.server import serve_status
from majordomus.errors import Refusal
from majordomus.git.layout import project_name
from majordomus.layer.paths import require_layer
from majordomus.layer.policy import load_policy
from majordomus.layer.prompts import load_prompts
from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule, find_rule, load_rules, sound_rules
from majordomus.views import json_types

Forgiving = Annotated[bool, "Leave out the rules that cannot be read"]


@capability("read", ROUTE)
def rules(
    place: Place,
    path: Annotated[str, "Only the active rules that apply to this file, or may"] = "",
    forgiving: Forgiving = False,
) -> json_types.Rules:
    """The repository's rules."""
    found, warnings = _rules(place, forgiving)
    if path:
        if not (inside := place.checkout.relative(os.path.join(place.folder, path))):
            raise Refusal(f"{path}: outside this checkout; name a path inside {place.checkout.root}")
        found = [one for one in found if one.is_active and (one.applies_to(inside) or one.applies == "on request")]
    return {"rules": [_described(one) for one in found], "warnings": warnings}


@capability("read", ROUTE)
def rule(
    place: Place, id: Annotated[str, "Its id, or id@version"], forgiving: Forgiving = False
) -> json_types.RuleText:
    """One rule, with its text."""
    found = find_rule({one.id: one for one in _rules(place, forgiving)[0]}, id)
    return {**_described(found), "text": found.text}


@capability("read", ROUTE)
def prompts(place: Place) -> json_types.Prompts:
    """The repository's prompts."""
    return {
        "prompts": [
            {"name": one.name, "file": one.file, "description": str(one.header().get("description", ""))}
            for one in load_prompts(_reader(place))
        ]
    }


@capability("read", TYPED)
def env_status(place: Place) -> json_types.Environment:
    """This checkout's project, server, paths and variables."""
    root, policy = place.checkout.root, load_policy(_reader(place))
    return {
        "root": root,
        "project": policy.project.name or project_name(place.checkout),
        "branch": place.checkout.branch,
        "loaded": os.path.realpath(os.environ.get("MAJORDOMUS_ROOT") or "/") == root,
        "server": serve_status(place),
        "path": policy.env.path,
        "variables": policy.env.variables,
    }


def _rules(place: Place, forgiving: bool) -> tuple[list[Rule], list[str]]:
    return sound_rules(_reader(place)) if forgiving else (load_rules(_reader(place)), [])


def _reader(place: Place) -> Reader:
    require_layer(place.checkout.root)
    return Reader(place.checkout.root)


def _described(one: Rule) -> json_types.Rule:
    header = one.header
    return {
        "id": one.id,
        "version": header.version,
        "file": one.file,
        "summary": one.summary,
        "status": header.status,
        "blocking": header.severity == "blocking",
        "applies": one.applies,
        "paths": one.paths,
        "providers": header.providers,
        "depends_on": header.depends_on,
        "tags": header.tags,
        "check": header.check or None,
        "tests": one.tests,
    }
