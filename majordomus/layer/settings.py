"""The validated policy from a cache, for callers that cannot afford to import a YAML parser."""

from __future__ import annotations

import os

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_text
from majordomus.layer.paths import MANIFEST, POLICY
from majordomus.state.cache import read_cache, write_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from majordomus.git.checkout import Checkout


class Settings:
    """`problem` is set where the policy is broken and an earlier one, or the defaults, stand in."""

    def __init__(self, policy: dict[str, Any], root: str, problem: Refusal | None = None) -> None:
        self.problem = problem
        self.name: str = policy["project"]["name"] or os.path.basename(root)
        self.summary: str = policy["project"]["summary"]
        self.commands: dict[str, str] = policy["commands"]
        self.providers: dict[str, dict[str, Any]] = policy["providers"]
        self.verification: list[str] = policy["verification"]["commands"]
        session, coordination = policy["session"], policy["coordination"]
        self.briefing_lines: int = session["briefing_budget_lines"]
        self.idle_seconds: int = session["idle_minutes"] * 60
        self.on_overlap: str = coordination["on_overlap"]
        self.ignore: list[str] = coordination["ignore"]
        self.claim_seconds: int = coordination["claim_expiry_minutes"] * 60
        self.fetched_claim_seconds: int = coordination["fetched_claim_expiry_hours"] * 3600
        self.ensure_server: bool = session["ensure_server_on_start"]


def load_settings(checkout: Checkout, *, forgiving: bool = False) -> Settings:
    root = checkout.root
    cached = read_cache(checkout, "policy")
    try:
        sources = [read_text(f"{root}/{path}", MEGABYTE, path) for path in (MANIFEST, POLICY)]
        if cached and cached["sources"] == sources:
            return Settings(cached["policy"], root)
        policy = _validated(root)
    except Refusal as problem:
        if not forgiving:
            raise
        return Settings(cached["policy"] if cached else _validated(None), root, problem)
    write_cache(checkout, "policy", {"sources": sources, "policy": policy})
    return Settings(policy, root)


def _validated(root: str | None) -> dict[str, Any]:
    import msgspec

    from majordomus.layer.policy import Policy, load_policy

    policy: dict[str, Any] = msgspec.to_builtins(load_policy(root) if root else Policy(version=1))
    del policy["mcp_servers"], policy["env"]  # They may hold secrets, and no reader of the cache needs them.
    return policy
