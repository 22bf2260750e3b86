"""Do each agent's hooks reach majordomus? They are tried in a temporary folder."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator

from majordomus.channel import PROBE, probe_reply
from majordomus.doctor import switches
from majordomus.doctor.probing import Repository, not_run, output_of
from majordomus.files import read_bytes, write_new
from majordomus.generate.rendering import render
from majordomus.layer.paths import MANIFEST, is_local
from majordomus.personal.wiring import Wiring, shim_command, wiring_of
from majordomus.providers.parts import Hooks
from majordomus.providers.provider import Provider
from majordomus.side_by_side import side_by_side
from majordomus.text import tilde
from majordomus.views.findings import failed, passed, warning
from majordomus.views.json_types import Finding
from majordomus.views.setup_text import lacking_setup


def hook_findings(repository: Repository, providers: list[Provider], shims_are_ours: bool) -> Iterator[Finding]:
    program = shutil.which("majordomus")
    if not program:
        remedy = f"add {os.path.dirname(_running_installation())} to PATH"
        yield warning("path", f"majordomus is not on PATH, so hooks and the wrapper do nothing; {remedy}")
    elif repository.holds(program) and os.path.realpath(program) != os.path.realpath(_running_installation()):
        yield not_run("path", program, "if you trust it, run its own `majordomus doctor`")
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


def _probe(repository: Repository, provider: Provider, hooks: Hooks, program: str, *, is_trusted: bool) -> Finding:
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
            if not _answers(command, folder, environment, probe_reply(provider.id, event)):
                return failed("hooks", _unreached(hooks.shim(event), program))
    condition = "" if is_trusted else " once it trusts them"
    return passed("hooks", f"{provider.title}'s {len(hooks.commands)} hooks run{condition}")


def _user_level(repository: Repository, wiring: Wiring | None, program: str | None) -> Iterator[Finding]:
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
        if _answers(shim_command(shim), folder, environment, probe_reply(wiring.provider.id, event)):
            yield passed("agents", f"your own settings wire {title} in every supervised checkout")
        else:
            yield warning("agents", _unreached(tilde(shim), program))


def _reaching(repository: Repository, program: str, folder: str) -> dict[str, str]:
    """An environment in which `majordomus` is this program, by a link in `folder`."""
    os.mkdir(f"{folder}/bin")
    os.symlink(os.path.abspath(program), f"{folder}/bin/majordomus")
    environment = repository.environment_without_it()
    return {**environment, "PATH": f"{folder}/bin{os.pathsep}{environment['PATH']}"}


def _answers(command: str, folder: str, environment: dict[str, str], expected: str) -> bool:
    return output_of(["/bin/sh", "-c", command], folder, environment, PROBE).strip() == expected


def _unreached(shim: str, program: str) -> str:
    return f"{shim} does not reach majordomus; check that `{program} --version` works, and reinstall it if not"
