"""The validated policy from a cache, for callers that cannot afford to import a YAML parser."""

from __future__ import annotations

import hashlib
import os

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_bytes
from majordomus.layer.paths import MANIFEST, POLICY
from majordomus.state.cache import read_cache, write_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from majordomus.git.checkout import Checkout


class Settings:
    """`problem` is set where the policy is broken and an earlier one, or the defaults, stand in."""

    def __init__(self, policy: dict[str, Any], root: str) -> None:
        self.problem: Refusal | None = None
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
    digest, earlier = _cached(checkout)
    try:
        sources = [read_bytes(f"{root}/{path}", MEGABYTE, path) or b"" for path in (MANIFEST, POLICY)]
        current = hashlib.sha256(b"\0".join(sources)).hexdigest()  # Not the text, which may hold secrets.
        if earlier and digest == current:
            return earlier
        policy = _validated(root)
    except Refusal as problem:
        if not forgiving:
            raise
        stand_in = earlier or Settings(_validated(None), root)
        stand_in.problem = problem
        return stand_in
    write_cache(checkout, "policy", {"digest": current, "policy": policy})
    return Settings(policy, root)


def _cached(checkout: Checkout) -> tuple[str, Settings | None]:
    """Another build may have written the cache, with other keys. That is as good as none."""
    try:
        cached = read_cache(checkout, "policy")
        return cached["digest"], Settings(cached["policy"], checkout.root)
    except (KeyError, TypeError):
        return "", None


def _validated(root: str | None) -> dict[str, Any]:
    import msgspec

    from majordomus.layer.policy import Policy, load_policy
    from majordomus.layer.reader import Reader

    policy: dict[str, Any] = msgspec.to_builtins(load_policy(Reader(root)) if root else Policy(version=1))
    del policy["mcp_servers"], policy["env"]  # They may hold secrets, and no reader of the cache needs them.
    return policy
