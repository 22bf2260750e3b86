"""The validated policy from a cache, for callers that cannot afford to import a YAML parser."""

from binascii import crc32
from typing import Any, NamedTuple

from majordomus.errors import Refusal
from majordomus.files import MEGABYTE, read_bytes
from majordomus.git.checkout import Checkout
from majordomus.git.layout import project_name
from majordomus.layer.paths import MANIFEST, POLICY, layer_home
from majordomus.state.cache import read_cache, write_cache


class Settings(NamedTuple):
    """`problem` is set where the policy is broken and an earlier one, or the defaults, stand in."""

    name: str
    summary: str
    commands: dict[str, str]
    providers: dict[str, dict[str, Any]]
    verification: list[str]
    briefing_lines: int
    idle_seconds: int
    ensure_server: bool
    on_overlap: str
    ignore: list[str]
    claim_seconds: int
    fetched_claim_seconds: int
    agents_land: bool
    run_seconds: float
    setup: list[str]
    problem: Refusal | None = None


def load_settings(checkout: Checkout, *, forgiving: bool = False) -> Settings:
    root = checkout.root
    home = layer_home(root) or root
    digest, earlier = _cached(checkout)
    try:
        sources = [
            read_bytes(f"{home}/{path}", MEGABYTE, path if home == root else "") or b"" for path in (MANIFEST, POLICY)
        ]
        # Not the text, which may hold secrets, and not `hashlib`, which loads OpenSSL.
        current = f"{crc32(b''.join(sources)):x} {[*map(len, sources)]}"
        if earlier and digest == current:
            return earlier
        policy = _validated(root)
    except Refusal as problem:
        if not forgiving:
            raise
        stand_in = earlier or _from_policy(_validated(None), checkout)
        return stand_in._replace(problem=problem)
    write_cache(checkout, "policy", {"digest": current, "policy": policy})
    return _from_policy(policy, checkout)


def _from_policy(policy: dict[str, Any], checkout: Checkout) -> Settings:
    session, coordination = policy["session"], policy["coordination"]
    return Settings(
        name=policy["project"]["name"] or project_name(checkout),
        summary=policy["project"]["summary"],
        commands=policy["commands"],
        providers=policy["providers"],
        verification=policy["verification"]["commands"],
        briefing_lines=session["briefing_budget_lines"],
        idle_seconds=session["idle_minutes"] * 60,
        ensure_server=session["ensure_server_on_start"],
        on_overlap=coordination["on_overlap"],
        ignore=coordination["ignore"],
        claim_seconds=coordination["claim_expiry_minutes"] * 60,
        fetched_claim_seconds=coordination["fetched_claim_expiry_hours"] * 3600,
        agents_land=coordination["agents_land"],
        run_seconds=policy["runs"]["time_limit_minutes"] * 60,
        setup=policy["worktree"]["setup"],
    )


def _cached(checkout: Checkout) -> tuple[str, Settings | None]:
    """The cached digest and settings. A cache from another build, with other keys, counts as missing."""
    try:
        cached = read_cache(checkout, "policy")
        return cached["digest"], _from_policy(cached["policy"], checkout)
    except (KeyError, TypeError):
        return "", None


def _validated(root: str | None) -> dict[str, Any]:
    """Without `root`, the defaults. This is what the cache spares: loading yaml and msgspec."""
    import msgspec

    from majordomus.layer.policy import Policy, load_policy
    from majordomus.layer.reader import Reader

    policy: dict[str, Any] = msgspec.to_builtins(load_policy(Reader(root)) if root else Policy(version=1))
    del policy["mcp_servers"], policy["env"]  # They may hold secrets, and no reader of the cache needs them.
    return policy
