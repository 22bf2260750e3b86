"""The policy's types. The JSON Schema that editors use derives from them."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from majordomus.errors import Refusal
from majordomus.guard.overwriting import require_checked_out
from majordomus.layer.documents import Document
from majordomus.layer.fields import Command, Name, Positive, Section, Text, Variable
from majordomus.layer.paths import MANIFEST, POLICY, require_layer
from majordomus.layer.reader import Reader
from majordomus.providers import DEFAULT_PROVIDERS
from majordomus.providers.instruction_files import INSTRUCTION_FILE
from majordomus.providers.parts import OWN_SERVER
from majordomus.providers.registry import PROVIDERS

MANIFEST_SCHEMA = "ai-repository/v1"

if TYPE_CHECKING:  # mypy takes no Literal that is computed.
    ProviderId = str
else:
    ProviderId = Literal[tuple(PROVIDERS)]

InstructionFile = Annotated[str, Meta(pattern=INSTRUCTION_FILE, description="an instruction file, such as AGENTS.md")]


class Project(Section):
    """What every agent is told about the project."""

    name: str = ""
    summary: str = ""


class ProviderOptions(Section):
    """What is wired for one provider. `bootstrap` names the instruction file that it reads."""

    hooks: bool = True
    mcp: bool = True
    wrapper: bool = True
    bootstrap: InstructionFile | None = None


class Env(Section):
    """Folders for PATH, and variables. They are written into .envrc as plain text."""

    path: list[Text] = []
    variables: dict[Variable, Text] = {}


class Session(Section):
    """A session whose process cannot be watched is detached after `idle_minutes` of silence."""

    briefing_budget_lines: Annotated[int, Meta(ge=5, description="a number of lines from 5 up")] = 60
    ensure_server_on_start: bool = True
    idle_minutes: Positive = 120


class Coordination(Section):
    """What happens when two sessions reach for one file, and how long an unattended claim lasts."""

    on_overlap: Literal["warn", "block", "off"] = "warn"
    ignore: list[Text] = field(default_factory=lambda: ["*.lock", "*.lockb", "*-lock.json", "*-lock.yaml", "go.sum"])
    claim_expiry_minutes: Positive = 240
    fetched_claim_expiry_hours: Positive = 72
    agents_land: bool = False


class Verification(Section):
    """The names, from `commands`, that `finish --outcome completed` and `land` run."""

    commands: list[Name] = []


class Runs(Section):
    """A run of one of the repository's commands is ended after this long."""

    time_limit_minutes: Annotated[float, Meta(gt=0, le=100_000, description="a number of minutes above 0")] = 60


class WorktreeOptions(Section):
    """What `worktree create` runs in a new checkout, once you have approved it: commands, or names from `commands`."""

    setup: list[Command] = []


class McpServer(Section):
    """An MCP server of your own. ${NAME} refers to the environment, and ${workspaceFolder} to the checkout."""

    command: Text = ""
    args: list[Text] = []
    env: dict[Variable, Text] = {}
    url: Text = ""
    headers: dict[str, Text] = {}
    transport: Literal["http", "sse"] = "http"
    providers: list[ProviderId] = []

    def __post_init__(self) -> None:
        if bool(self.command or self.args or self.env) == bool(self.url or self.headers):
            raise ValueError("give `command` (with args and env) or `url` (with headers), not both")
        if not (self.command or self.url):
            raise ValueError("add its `command` or `url`")

    def definition(self) -> dict[str, Any]:
        values = msgspec.structs.asdict(self) | {"providers": None}
        return {key: value for key, value in values.items() if value and (key, value) != ("transport", "http")}


class Policy(Section):
    """The one file from which Majordomus generates a repository's wiring."""

    version: Annotated[int, Meta(ge=1, le=1, description="1; a later version needs a newer majordomus")]
    project: Project = field(default_factory=Project)
    commands: dict[Name, Command] = {}
    providers: dict[ProviderId, ProviderOptions] = field(
        default_factory=lambda: {name: ProviderOptions() for name in DEFAULT_PROVIDERS}
    )
    env: Env = field(default_factory=Env)
    session: Session = field(default_factory=Session)
    coordination: Coordination = field(default_factory=Coordination)
    verification: Verification = field(default_factory=Verification)
    runs: Runs = field(default_factory=Runs)
    worktree: WorktreeOptions = field(default_factory=WorktreeOptions)
    mcp_servers: dict[Name, McpServer] = {}
    export: Text | None = None

    def __post_init__(self) -> None:
        if unknown := [name for name in self.verification.commands if name not in self.commands]:
            raise ValueError(f"verification names '{unknown[0]}', which `commands` lacks; add it there")
        if OWN_SERVER in self.mcp_servers:
            raise ValueError(f"mcp_servers names '{OWN_SERVER}', which is added for you; take it out")


def parse_policy(text: str, name: str = POLICY) -> Policy:
    return Document(text, name).as_type(Policy)


def check_manifest(reader: Reader) -> None:
    require_layer(reader.root)
    manifest = Document(reader.setting(MANIFEST) or "", reader.shown(MANIFEST)).as_type(dict[str, Any])
    if manifest.get("schema") != MANIFEST_SCHEMA:
        raise Refusal(f"{reader.shown(MANIFEST)}: this release reads `schema: {MANIFEST_SCHEMA}`; set that, or upgrade")


def load_policy(reader: Reader) -> Policy:
    check_manifest(reader)
    if (text := reader.setting(POLICY)) is None:
        if reader.is_local:
            remedy = "to start again, run `majordomus remove`, then `majordomus init --local`"
            raise Refusal(f"{reader.shown(POLICY)}: missing; {remedy}")
        require_checked_out(reader.tree, [POLICY])
        raise Refusal(f"{POLICY}: missing; run `majordomus init`")
    return parse_policy(text, reader.shown(POLICY))


def json_schema() -> dict[str, Any]:
    schema = msgspec.json.schema(Policy)
    definitions = schema["$defs"]
    policy = definitions.pop("Policy")
    # YAML as people write it: `codex:` with no value, and `PORT: 8080` with no quotes.
    options = policy["properties"]["providers"]
    options["additionalProperties"] = {"anyOf": [options["additionalProperties"], {"type": "null"}]}
    options["propertyNames"] = {"enum": list(PROVIDERS)}
    variables = definitions["Env"]["properties"]["variables"]
    variables["additionalProperties"] = {"type": ["string", "number", "boolean"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **policy, "$defs": definitions}
