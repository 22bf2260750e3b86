"""`init`: write the layer that a repository starts from, and generate."""

import os
import re
import shutil
from collections.abc import Sequence

from msgspec.structs import replace

from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.operations import Outcome, carry_out, plan_for, policy_schema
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
from majordomus.layer.policy import MANIFEST_SCHEMA, check_manifest, parse_policy
from majordomus.layer.prompts import parse_prompt
from majordomus.layer.reader import Reader
from majordomus.providers import DEFAULT_PROVIDERS
from majordomus.providers.instruction_files import INSTRUCTION_FILE, fallbacks_in_use, harmless_file
from majordomus.providers.parts import SHARED_INSTRUCTIONS
from majordomus.providers.provider import Provider
from majordomus.providers.registry import PROVIDERS
from majordomus.resources import TEMPLATES
from majordomus.state.folder import FolderLock

_FIRST_PROMPT = "session-start.md"


def initialise(checkout: Checkout, named: Sequence[str]) -> Outcome:
    root = checkout.root
    with FolderLock(root):
        reader = Reader(root)
        ours = load_ownership(reader)
        require_folder_checked_out(reader.tree, reader.tree.resolve(paths.LAYER))
        files: dict[str, bytes] = {}
        notes: list[str] = []
        if (text := reader.setting(paths.POLICY)) is None:
            text = _first_policy(checkout, reader, named, notes)
            files = {paths.POLICY_SCHEMA: policy_schema(reader), paths.POLICY: text.encode()}
        is_new = not paths.is_supervised(root)
        if not is_new:
            check_manifest(reader)
        layer = load_layer(reader, parse_policy(text))
        if missing := [name for name in named if name not in layer.policy.providers]:
            raise Refusal(f"{paths.POLICY}: exists already; add `{missing[0]}: {{}}` under `providers` there")
        if is_new:
            starters = {
                f"{paths.PROMPTS}/{_FIRST_PROMPT}": read_bytes(f"{TEMPLATES}/layer/{_FIRST_PROMPT}") or b"",
                f"{paths.LAYER}/.gitattributes": b"generated.lock merge=union\n",
                paths.MANIFEST: f"schema: {MANIFEST_SCHEMA}\n".encode(),  # Last: it marks the layer as whole.
            }
            files |= {path: content for path, content in starters.items() if not os.path.lexists(f"{root}/{path}")}
            if prompt := files.get(f"{paths.PROMPTS}/{_FIRST_PROMPT}"):
                layer = replace(layer, prompts=[*layer.prompts, parse_prompt(_FIRST_PROMPT, prompt.decode())])
        plan = plan_for(reader, layer, ours)
        reader.admit(path for path in files if path.startswith(f"{paths.LAYER}/repo/"))
        plan.changes = source_changes(reader.tree, files) + plan.changes
        importable = _importable(root) if is_new else []
        return replace(carry_out(checkout, plan), private=plan.ignored, notes=notes, importable=importable)


def _importable(root: str) -> list[str]:
    places: list[str] = []
    for provider in PROVIDERS.values():
        if provider.rules:
            places += [provider.rules.folder, *provider.rules.single_files]
        places.append(provider.skills[0])
        if provider.commands:
            places.append(provider.commands.folder)
    return [place for place in dict.fromkeys(places) if os.path.exists(f"{root}/{place}")]


def _first_policy(checkout: Checkout, reader: Reader, named: Sequence[str], notes: list[str]) -> str:
    root = checkout.root
    found = [name for name, provider in PROVIDERS.items() if _is_used(root, provider)]
    options = {}
    fallbacks = fallbacks_in_use(root, {}, personal=True)
    for name in dict.fromkeys(named or found or DEFAULT_PROVIDERS):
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
