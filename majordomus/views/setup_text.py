"""What `agents setup` would change, or has changed."""

import os
from collections.abc import Iterator

from majordomus.personal.agents import Action, AgentPlan
from majordomus.personal.merging import Merge
from majordomus.personal.writing import Edit
from majordomus.providers.provider import Provider
from majordomus.text import count, tilde


def report(plans: list[AgentPlan], action: Action) -> Iterator[str]:
    if not plans:
        yield "No agent was found on PATH or in your home folder; install one, and run this again."
        return
    for plan in plans:
        if lines := list(_agent_lines(plan, action)):
            yield from (plan.provider.title, *lines, "")
    changed = [plan for plan in plans if any(merge.after != merge.before for merge in plan.merges)]
    if action == "remove":
        yield "Removed. Agents that are running keep it until they restart." if changed else "Nothing to remove."
    elif not changed:
        yield f"Set up already: {titles([plan.provider for plan in plans])}."
    elif action == "show":
        yield "Nothing was changed. To do this, run `majordomus agents setup --write`."
    else:
        yield "Done. It takes effect when an agent next starts; `majordomus agents setup --remove` undoes it."
        yield from (plan.advice for plan in changed if plan.advice)


def titles(providers: list[Provider]) -> str:
    return ", ".join(provider.title for provider in providers)


def lacking_setup(providers: list[Provider]) -> str:
    """A warning about these agents, or '' if there are none."""
    remedy = "run `majordomus agents setup --write`"
    return f"{titles(providers)} will not see a local layer yet; {remedy}" if providers else ""


def _agent_lines(plan: AgentPlan, action: Action) -> Iterator[str]:
    changed = [merge for merge in plan.merges if merge.after != merge.before]
    for merge in changed:
        if merge.path not in plan.shims:
            yield f"  {_verb(merge)}  {tilde(merge.path)}"
            if action == "show":
                yield from (f"    - {line}" for line in merge.removed)
                yield from (f"    + {line}" for line in _added(merge))
    if shims := [merge for merge in changed if merge.path in plan.shims]:
        yield f"  {_verb(shims[0])}  {tilde(os.path.dirname(shims[0].path))}/ ({count(len(shims), 'script')})"
    for merge in plan.merges:
        yield from (f"  keep    {tilde(merge.path)}: {place}, which is your own" for place in merge.kept)


def _added(merge: Merge) -> list[str]:
    return (merge.after or b"").decode().splitlines() if merge.trace.is_whole else merge.added


def _verb(merge: Merge) -> str:
    return Edit(merge.path, merge.before, merge.after).action
