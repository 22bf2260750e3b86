"""This person's own set-up: their PATH, shell, direnv and the agents' settings. Nothing of the repository's is run."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

from majordomus.doctor import switches
from majordomus.files import read_bytes, relative_inside, write_new
from majordomus.generate.rendering import render
from majordomus.git.checkout import Checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.paths import MANIFEST, is_local
from majordomus.layer.policy import Policy
from majordomus.personal.wiring import Wiring, shim_command, wiring_of
from majordomus.providers.agent import PROBE
from majordomus.providers.parts import Hooks
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.shell.setup import SHELLS, Shell
from majordomus.side_by_side import side_by_side
from majordomus.text import tilde
from majordomus.views.findings import failed, passed, warning
from majordomus.views.json_types import Finding
from majordomus.views.setup_text import lacking_setup
from majordomus.worktrees import direnv

_SECONDS = 15
_SEPARATOR = "majordomus-doctor"


@dataclass(frozen=True)
class _Repository:
    root: str
    main_root: str
    folders: list[str]  # Every checkout's, and git's own.

    def holds(self, path: str) -> bool:
        return any(relative_inside(os.path.realpath(path), folder) for folder in self.folders)

    def environment_without_it(self) -> dict[str, str]:
        folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder) and not self.holds(folder)]
        # A shell runs the files that these two name.
        variables = {name: value for name, value in os.environ.items() if name not in ("BASH_ENV", "ENV")}
        return {**variables, "PATH": os.pathsep.join(folders) or os.defpath}


def own_setup(checkout: Checkout, policy: Policy, shims_are_ours: bool) -> Iterator[Finding]:
    worktrees = [os.path.realpath(worktree.path) for worktree in list_worktrees(checkout)]
    repository = _Repository(checkout.root, worktrees[0], [checkout.root, checkout.common_dir, *worktrees])
    chosen = [(PROVIDERS[name], options) for name, options in policy.providers.items()]
    yield from _hooks(repository, [one for one, options in chosen if one.hooks and options.hooks], shims_are_ours)
    for provider, options in chosen:
        yield from switches.unread_instructions(provider, repository.root, policy)
        if options.mcp:
            yield from switches.server_is_off(provider, repository.root, repository.main_root)
    if wrapped := [one.program for one, options in chosen if one.wrapper and options.wrapper]:
        yield from _wrapper_is_reached(repository, wrapped)
    yield _direnv(repository)


def _hooks(repository: _Repository, providers: list[Provider], shims_are_ours: bool) -> Iterator[Finding]:
    program = shutil.which("majordomus")
    if not program:
        remedy = f"add {os.path.dirname(_running_installation())} to PATH"
        yield warning("path", f"majordomus is not on PATH, so hooks and the wrapper do nothing; {remedy}")
    elif repository.holds(program) and os.path.realpath(program) != os.path.realpath(_running_installation()):
        yield _not_run("path", program, "if you trust it, run its own `majordomus doctor`")
        program = None

    local = is_local(repository.root)

    def examine(provider: Provider) -> list[Finding]:
        wiring = wiring_of(provider)
        if not local:
            return [*hooks_of(provider, shims_are_ours), *_user_level(repository, wiring, program)]
        if not wiring or not wiring.is_used():
            return []
        if not wiring.is_in_place():
            return [warning("agents", lacking_setup([provider]))]
        return [*hooks_of(provider, False), *_user_level(repository, wiring, program)]

    def hooks_of(provider: Provider, has_our_shims: bool) -> list[Finding]:
        if off := switches.hooks_are_off(provider, repository.root, repository.main_root):
            return [off]
        untrusted = switches.missing_trust(provider, repository.root, repository.main_root)
        findings = [untrusted] if untrusted else []
        if program and has_our_shims and provider.hooks and provider.hooks.commands:
            findings.insert(0, _probe(repository, provider, provider.hooks, program, is_trusted=not untrusted))
        return findings

    for findings in side_by_side(examine, providers):
        yield from findings


def _running_installation() -> str:
    if os.path.basename(sys.argv[0]) == "majordomus":
        return os.path.abspath(sys.argv[0])
    return os.path.join(os.path.dirname(sys.executable), "majordomus")


def _probe(repository: _Repository, provider: Provider, hooks: Hooks, program: str, *, is_trusted: bool) -> Finding:
    """Run the hooks' commands in a stand-in for the checkout, whose shims we have just written."""
    with tempfile.TemporaryDirectory() as folder:
        for name in (".git", hooks.shims_folder):
            os.makedirs(f"{folder}/{name}")
        environment = _reaching(repository, program, folder)
        if hooks.root_variable:
            environment[hooks.root_variable] = folder
        for event, command in hooks.commands.items():
            shim = render("shim.sh.j2", provider=provider.id, event=event, marker="")
            write_new(f"{folder}/{hooks.shim(event)}", shim.encode())
            if not _answers(command, folder, environment, f"{provider.id} {event}"):
                return failed("hooks", _unreached(hooks.shim(event), program))
    condition = "" if is_trusted else " once it trusts them"
    return passed("hooks", f"{provider.title}'s {len(hooks.commands)} hooks run{condition}")


def _user_level(repository: _Repository, wiring: Wiring | None, program: str | None) -> Iterator[Finding]:
    """Silent where `agents setup` has never run. Its shims are run only when they are known to be ours."""
    if not wiring or not any(map(os.path.exists, wiring.shims.values())):
        return
    title = wiring.provider.title
    if not wiring.is_in_place() or any(read_bytes(path) != shim for path, shim in wiring.shim_files().items()):
        cause = f"your own set-up of {title} is incomplete, edited or from another release"
        yield warning("agents", f"{cause}; `majordomus agents setup` shows what differs")
        return
    if not program:
        return
    event, shim = next(iter(wiring.shims.items()))  # They differ only in their event.
    with tempfile.TemporaryDirectory() as folder:
        os.makedirs(os.path.dirname(manifest := f"{folder}/.git/{MANIFEST}"))
        write_new(manifest, b"")
        environment = _reaching(repository, program, folder)
        if _answers(shim_command(shim), folder, environment, f"{wiring.provider.id} {event}"):
            yield passed("agents", f"your own settings wire {title} in every supervised checkout")
        else:
            yield warning("agents", _unreached(tilde(shim), program))


def _reaching(repository: _Repository, program: str, folder: str) -> dict[str, str]:
    """An environment in which `majordomus` is this program, by a link in `folder`."""
    os.mkdir(f"{folder}/bin")
    os.symlink(os.path.abspath(program), f"{folder}/bin/majordomus")
    environment = repository.environment_without_it()
    return {**environment, "PATH": f"{folder}/bin{os.pathsep}{environment['PATH']}"}


def _answers(command: str, folder: str, environment: dict[str, str], expected: str) -> bool:
    reply = _output(["/bin/sh", "-c", command], folder, environment, json.dumps({PROBE: True}))
    return reply.strip() == json.dumps({PROBE: expected})


def _unreached(shim: str, program: str) -> str:
    return f"{shim} does not reach majordomus; check that `{program} --version` works, and reinstall it if not"


def _wrapper_is_reached(repository: _Repository, programs: list[str]) -> Iterator[Finding]:
    program = shutil.which(os.environ.get("SHELL", ""))
    shell = Shell(os.path.basename(program or ""))
    if not program or shell.name not in SHELLS:
        yield warning("shell", "SHELL is not bash, zsh or fish; the wrapper needs one of them")
        return
    for path in (program, shell.rc_file):
        if os.path.exists(path) and repository.holds(path):
            yield _not_run("shell", path, f"in a new shell, `type {programs[0]}` shows whether it is the wrapper")
            return
    ask = {
        "bash": "alias {0}; typeset -f {0}",
        "zsh": "alias -L {0}; typeset -f {0}",
        "fish": "functions {0}",
    }
    script = "; ".join(f"echo {_SEPARATOR}; {ask[shell.name].format(name)}" for name in programs)
    command = [os.path.abspath(program), "-i", "-c", script]
    answers = _output(command, os.path.expanduser("~"), repository.environment_without_it()).split(_SEPARATOR)[1:]
    if gaps := list(_wrapper_gaps(shell, dict(zip(programs, answers, strict=False)))):
        yield from (warning("shell", gap) for gap in gaps)
    else:
        yield passed("shell", f"an interactive {shell.name} reaches the wrapper")


def _wrapper_gaps(shell: Shell, definitions: dict[str, str]) -> Iterator[str]:
    for name, answer in definitions.items():
        definition = answer.strip()
        alias = definition.partition("\n")[0].partition("=")[2].strip("' ") if definition.startswith("alias ") else name
        if alias != name:  # Not quoted: people put keys in aliases.
            yield f"your alias `{name}` bypasses the wrapper; remove it to start briefed"
        elif definition and "_majordomus_" not in definition:
            yield f"your own `{name}` function takes the wrapper's place; remove it to start briefed"
    setup = f"majordomus shell setup --shell {shell.name}"
    copy = read_bytes(shell.wrapper)
    if not any("_majordomus_" in answer for answer in definitions.values()):
        remedy = f"run `{setup} --write`"
        if copy and not shell.missing_lines():
            remedy = f"{tilde(shell.rc_file)} has our lines, so move them to where it runs them"
        yield f"an interactive {shell.name} does not reach the wrapper; {remedy}"
    elif copy not in (None, shell.shipped_wrapper()):
        yield f"{shell.wrapper} is from another release; run `{setup}`"


def _direnv(repository: _Repository) -> Finding:
    if not (program := shutil.which("direnv")):
        return warning("direnv", "direnv is not installed; install it if you want .envrc loaded when you enter")
    if repository.holds(program):
        return _not_run("direnv", program, "if you trust it, run `direnv status`")
    allowed = direnv.approval(repository.root)
    if allowed is None:
        return warning("direnv", "`direnv status` fails or does not answer; run it to see why")
    if allowed:
        return passed("direnv", ".envrc is allowed")
    return warning("direnv", ".envrc is not allowed yet; read it, then run `direnv allow`")


def _not_run(check: str, path: str, remedy: str) -> Finding:
    return warning(check, f"{tilde(path)} is in this repository, so it was not tried; {remedy}")


def _output(command: list[str], folder: str, environment: dict[str, str], stdin: str = "") -> str:
    # A file, since a daemon that an rc file starts would hold a pipe open. A new session keeps the terminal ours.
    with tempfile.TemporaryFile() as output:
        try:
            subprocess.run(
                command,
                cwd=folder if os.path.isdir(folder) else "/",
                env=environment,
                input=stdin.encode(),
                stdout=output,
                stderr=subprocess.DEVNULL,
                timeout=_SECONDS,
                start_new_session=True,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired):
            return ""
        output.seek(0)
        return output.read().decode(errors="replace")
