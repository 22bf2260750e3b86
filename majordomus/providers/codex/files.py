"""Codex CLI's files, and their formats."""

import os
from collections.abc import Callable

from majordomus.providers.codex.agent import HOOK_DEFINITIONS, Codex
from majordomus.providers.codex.loading import DEFAULT_LIMIT, LOADING, OVERRIDE
from majordomus.providers.codex.mcp_servers import read_server, write_server
from majordomus.providers.codex.settings import CodexSettings, find_settings, user_folder
from majordomus.providers.codex.skills import MANUAL_FILE
from majordomus.providers.formats import claude_hooks
from majordomus.providers.parts import SHARED_INSTRUCTIONS, Instructions, Servers, Skills, UserWiring, Wrapper
from majordomus.providers.provider import Provider


def _hook_command(shim: str) -> str:
    return claude_hooks.in_sh(claude_hooks.shim_from_root(".", shim))


def _user_wiring(run_shim: Callable[[str], str]) -> UserWiring:
    folder = user_folder()
    return UserWiring(
        folder,
        claude_hooks.grouped_settings(
            f"{folder}/hooks.json", HOOK_DEFINITIONS, lambda event: claude_hooks.in_sh(run_shim(event))
        ),
        toml_servers=f"{folder}/config.toml",
        advice="Codex asks once whether to trust the new hooks: choose 'Trust all and continue'.",
    )


_HOOKS = claude_hooks.grouped_hooks(".codex/hooks.json", HOOK_DEFINITIONS, _hook_command)


def _instruction_files(root: str, *, personal: bool) -> list[str]:
    if any(os.path.isfile(f"{root}/{name}") for name in (SHARED_INSTRUCTIONS, OVERRIDE)):
        return [SHARED_INSTRUCTIONS]
    present = [name for name in _fallback_files(root, personal=personal) if os.path.isfile(f"{root}/{name}")]
    return present[:1] or [SHARED_INSTRUCTIONS]


def _fallback_files(root: str, *, personal: bool) -> list[str]:
    return _settings(root, root).fallback_files(personal=personal)


def _settings(root: str, main_root: str) -> CodexSettings:
    return find_settings(root, main_root, _HOOKS)


PROVIDER = Provider(
    id=Codex.id,
    title="Codex",
    program=Codex.program,
    loading=LOADING,
    signs=(SHARED_INSTRUCTIONS, ".codex"),
    instructions=Instructions(
        SHARED_INSTRUCTIONS,
        loaded=_instruction_files,
        fallbacks=_fallback_files,
        replacing=(OVERRIDE,),
        setting="`project_doc_fallback_filenames`, at the top of .codex/config.toml",
        default_limit=DEFAULT_LIMIT,
    ),
    skills=(".agents/skills", ".codex/skills"),
    skill_form=Skills(manual_file=MANUAL_FILE, minds_copies=True),
    servers=Servers(
        ".codex/config.toml",
        "mcp_servers",
        write_server,
        read_server,
        own_extras={"default_tools_approval_mode": "approve"},
    ),
    hooks=_HOOKS,
    wrapper=Wrapper(prompt_arguments=("--",)),
    switches=_settings,
    user_wiring=_user_wiring,
)
