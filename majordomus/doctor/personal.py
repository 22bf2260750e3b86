"""This person's own set-up: their PATH, shell, direnv and the agents' settings. Nothing of the repository's is run."""

import os
import shutil
from collections.abc import Iterator

from majordomus.doctor import switches
from majordomus.doctor.hooks import hook_findings
from majordomus.doctor.probing import Repository, not_run
from majordomus.doctor.wrapper import wrapper_findings
from majordomus.git.checkout import Checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.policy import Policy
from majordomus.providers.registry import PROVIDERS
from majordomus.views.findings import passed, warning
from majordomus.views.json_types import Finding
from majordomus.worktrees import direnv


def own_setup(checkout: Checkout, policy: Policy, shims_are_ours: bool) -> Iterator[Finding]:
    worktrees = [os.path.realpath(worktree.path) for worktree in list_worktrees(checkout)]
    repository = Repository(checkout.root, worktrees[0], [checkout.root, checkout.common_dir, *worktrees])
    chosen = [(PROVIDERS[name], options) for name, options in policy.providers.items()]
    yield from hook_findings(
        repository, [one for one, options in chosen if one.hooks and options.hooks], shims_are_ours
    )
    for provider, options in chosen:
        yield from switches.unread_instructions(provider, repository.root, policy)
        if options.mcp:
            yield from switches.server_is_off(provider, repository.root, repository.main_root)
    if wrapped := [one.program for one, options in chosen if one.wrapper and options.wrapper]:
        yield from wrapper_findings(repository, wrapped)
    yield _direnv(repository)


def _direnv(repository: Repository) -> Finding:
    if not (program := shutil.which("direnv")):
        return warning("direnv", "direnv is not installed; install it if you want .envrc loaded when you enter")
    if repository.holds(program):
        return not_run("direnv", program, "if you trust it, run `direnv status`")
    allowed = direnv.approval(repository.root)
    if allowed is None:
        return warning("direnv", "`direnv status` fails or does not answer; run it to see why")
    if allowed:
        return passed("direnv", ".envrc is allowed")
    return warning("direnv", ".envrc is not allowed yet; read it, then run `direnv allow`")
