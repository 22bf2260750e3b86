"""`init`: write the layer that a repository starts from, and generate."""

import os
import re
import shutil
import stat
from collections.abc import Sequence

from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.leaving_local import files_to_move, require_room, retire, with_providers
from majordomus.generate.local_layer import LocalLayer, digest_of
from majordomus.generate.operations import plan_for, policy_schema, shipped_schema
from majordomus.generate.outcome import Outcome, carry_out
from majordomus.generate.outputs.bootstrap import reads_shared_file
from majordomus.generate.ownership import load_ownership
from majordomus.generate.plan import source_changes
from majordomus.generate.project_commands import detect_commands
from majordomus.generate.rendering import render
from majordomus.git.checkout import Checkout
from majordomus.git.command import Git
from majordomus.git.layout import project_name
from majordomus.guard.overwriting import require_folder_checked_out
from majordomus.layer import paths
from majordomus.layer.contents import load_layer
from majordomus.layer.policy import MANIFEST_SCHEMA, Policy, check_manifest, load_policy, parse_policy
from majordomus.layer.prompts import parse_prompt
from majordomus.layer.reader import Reader
from majordomus.layer.superseded import claim_telling
from majordomus.providers import DEFAULT_PROVIDERS
from majordomus.providers.instruction_files import INSTRUCTION_FILE, fallbacks_in_use, harmless_file
from majordomus.providers.parts import SHARED_INSTRUCTIONS
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.resources import TEMPLATES
from majordomus.state.folder import FolderLock

_FIRST_PROMPT = "session-start.md"
_ATTRIBUTES = {f"{paths.LAYER}/.gitattributes": b"generated.lock merge=union\n"}


def initialise(checkout: Checkout, named: Sequence[str]) -> Outcome:
    with FolderLock(checkout.root), FolderLock(checkout.common_dir):
        paths.refuse_foreign_layer(checkout.root)
        local = LocalLayer(checkout)
        outcome = _move_in(checkout, local, named) if paths.is_local(checkout.root) else _set_up(checkout, named)
        if paths.has_local_layer(checkout) and local.origin().moved:
            claim_telling(checkout)  # The person who moved it needs no notice of that.
            outcome.notes.append(retire(local))
        return outcome


def initialise_local(checkout: Checkout, named: Sequence[str]) -> Outcome:
    root, local = checkout.root, LocalLayer(checkout)
    with FolderLock(checkout.common_dir):
        if paths.layer_home(root) == root and os.path.lexists(f"{root}/{paths.POLICY}"):
            cause = f"has a layer of its own in {paths.LAYER}/, which would go before a local one"
            raise Refusal(f"{root}: {cause}; use that, and see `majordomus doctor`")
        reader = Reader(root)
        if paths.has_local_layer(checkout):
            _require_providers(reader, load_policy(reader), named)
            return Outcome([])
        # Wiring an agent that is not used costs nothing here, since no file is written for it.
        defaults = [] if named else [name for name, one in PROVIDERS.items() if one.wrapper or one.hooks]
        policy = _policy_text(checkout, reader, dict.fromkeys(named or defaults, "{}"))
        local.create({paths.POLICY_SCHEMA: shipped_schema(), paths.POLICY: policy.encode(), **_starters()}, defaults)
    return Outcome([("create", f"{local.folder}/")], notes=[f"Your policy is {checkout.common_dir}/{paths.POLICY}"])


def _set_up(checkout: Checkout, named: Sequence[str]) -> Outcome:
    root = checkout.root
    reader = Reader(root)
    ours = load_ownership(reader)
    require_folder_checked_out(reader.tree, reader.tree.resolve(paths.LAYER))
    files: dict[str, bytes] = {}
    notes: list[str] = []
    if (text := reader.setting(paths.POLICY)) is None:
        text = _policy_text(checkout, reader, _provider_options(reader, named or _used_here(root), notes))
        files = {paths.POLICY_SCHEMA: policy_schema(reader), paths.POLICY: text.encode()}
    is_new = not paths.is_supervised(root)
    if not is_new:
        check_manifest(reader)
    layer = load_layer(reader, parse_policy(text))
    _require_providers(reader, layer.policy, named)
    if is_new:
        files |= _missing(root, _ATTRIBUTES | _starters())
        if prompt := files.get(f"{paths.PROMPTS}/{_FIRST_PROMPT}"):
            layer = replace(layer, prompts=[*layer.prompts, parse_prompt(_FIRST_PROMPT, prompt.decode())])
    plan = plan_for(reader, layer, ours)
    reader.admit(path for path in files if path.startswith(f"{paths.LAYER}/repo/"))
    plan.changes = source_changes(reader.tree, files) + plan.changes
    importable = _importable(root) if is_new else []
    return replace(carry_out(checkout, plan), private=plan.ignored, notes=notes, importable=importable)


def _move_in(checkout: Checkout, local: LocalLayer, named: Sequence[str]) -> Outcome:
    """Copy the local layer into the checkout, and generate. The local one is not touched before that is done."""
    root, notes = checkout.root, list[str]()
    source = Reader(root)
    policy = load_layer(source).policy  # Here, a fault is named by the file that the person can mend.
    moved = files_to_move(source, policy)
    unasked = local.origin().default_providers
    # One that was named at the start, or taken out since, is the person's choice.
    chosen = [name for name in policy.providers if name not in unasked]
    used = [name for name in _used_here(root) if unasked and (name in policy.providers or name not in unasked)]
    wanted = _provider_options(source, [*(named or used), *chosen], notes)
    added = [name for name in wanted if name not in policy.providers]
    text = with_providers(source.setting(paths.POLICY) or "", wanted, unasked, added)
    reader = Reader(root, as_moved=True)
    layer = load_layer(reader, parse_policy(text, source.shown(paths.POLICY)))
    _require_providers(source, layer.policy, named)

    files = moved | {paths.POLICY: text.encode()}
    files.pop(paths.POLICY_SCHEMA, None)
    require_room(source, files)
    files = {paths.POLICY_SCHEMA: policy_schema(reader)} | _missing(root, _ATTRIBUTES) | files
    files[paths.MANIFEST] = files.pop(paths.MANIFEST)  # Last: with it, the checkout turns to this layer.
    require_folder_checked_out(reader.tree, reader.tree.resolve(paths.LAYER))
    plan = plan_for(reader, layer, load_ownership(reader))
    reader.admit_in_checkout(path for path in files if path.startswith(f"{paths.LAYER}/repo/"))
    programs = [path for path in moved if os.stat(source.place(path)).st_mode & stat.S_IXUSR]
    others = [change for change in plan.changes if change.path not in files]
    plan.changes = source_changes(reader.tree, files, programs) + others
    importable = _importable(root)
    outcome = carry_out(checkout, plan)
    local.note_move(digest_of(moved))
    return replace(outcome, private=plan.ignored, notes=notes, importable=importable)


def _starters() -> dict[str, bytes]:
    return {
        f"{paths.PROMPTS}/{_FIRST_PROMPT}": read_bytes(f"{TEMPLATES}/layer/{_FIRST_PROMPT}") or b"",
        paths.MANIFEST: f"schema: {MANIFEST_SCHEMA}\n".encode(),  # Last: it marks the layer as whole.
    }


def _missing(root: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {path: content for path, content in files.items() if not os.path.lexists(f"{root}/{path}")}


def _require_providers(reader: Reader, policy: Policy, named: Sequence[str]) -> None:
    if missing := [name for name in named if name not in policy.providers]:
        remedy = f"add `{missing[0]}: {{}}` under `providers` there"
        raise Refusal(f"{reader.shown(paths.POLICY)}: exists already; {remedy}")


def _importable(root: str) -> list[str]:
    places: list[str] = []
    for provider in PROVIDERS.values():
        if provider.rules:
            places += [provider.rules.folder, *provider.rules.single_files]
        places.append(provider.skills[0])
        if provider.commands:
            places.append(provider.commands.folder)
    return [place for place in dict.fromkeys(places) if os.path.exists(f"{root}/{place}")]


def _used_here(root: str) -> list[str]:
    return [name for name, provider in PROVIDERS.items() if _is_used(root, provider)] or list(DEFAULT_PROVIDERS)


def _provider_options(reader: Reader, names: Sequence[str], notes: list[str]) -> dict[str, str]:
    root = reader.root
    options = {}
    fallbacks = fallbacks_in_use(root, {}, personal=True)
    for name in dict.fromkeys(names):
        provider = PROVIDERS[name]
        shares = reads_shared_file(reader, provider) or _reads_nested_files(root, provider)
        candidates = [SHARED_INSTRUCTIONS] if shares else provider.instructions.loaded(root, personal=True)
        file = harmless_file(root, candidates, fallbacks)
        # The policy names the file, since the settings that led to it may be this person's alone.
        is_named = file != provider.instructions.file and re.search(INSTRUCTION_FILE, file)
        options[name] = f"{{bootstrap: {file}}}" if is_named else "{}"
        if is_named and not shares:
            notes.append(f"The policy points {provider.title} at {file}, to suit the agents' settings here.")
        if shares:
            reason = f"a new {provider.instructions.file} would stop it from reading yours"
            notes.append(f"The policy points {provider.title} at {SHARED_INSTRUCTIONS}: {reason}.")
    return options


def _policy_text(checkout: Checkout, reader: Reader, options: dict[str, str]) -> str:
    name = project_name(checkout).encode(errors="replace").decode()
    return render("layer/policy.yaml.j2", name=name, commands=detect_commands(reader), providers=options)


def _is_used(root: str, provider: Provider) -> bool:
    has_files = any(os.path.lexists(f"{root}/{sign}") for sign in provider.signs)
    return has_files or bool(shutil.which(provider.program))


def _reads_nested_files(root: str, provider: Provider) -> bool:
    replacing = provider.instructions.replacing
    if provider.instructions.file not in replacing or any(os.path.lexists(f"{root}/{file}") for file in replacing):
        return False
    nested = f"*/{SHARED_INSTRUCTIONS}"
    return bool(Git(root, "--no-literal-pathspecs", "ls-files", "-co", "--exclude-standard", nested).text())
