"""The parts of a provider: where each kind of file goes, and how it is written and read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

OWN_SERVER = "majordomus"
# How the entries of `agents setup` start our server: outside a supervised checkout, it then offers nothing.
USER_SERVER: dict[str, Any] = {"command": "majordomus", "args": ["mcp", "--anywhere"]}
SHARED_INSTRUCTIONS = "AGENTS.md"

# An MCP server with the policy's keys: command, args, env, or url, headers, transport.
Server = dict[str, Any]
CHECKOUT = "${workspaceFolder}"  # In a server, the root of the checkout.
MANUAL_KEY = "disable-model-invocation"  # In the front matter of a skill or command.


class Setting(NamedTuple):
    """An entry in a JSON file: the member at `keys` or, with `item`, one element of the list there.

    `item` is how that element is found again: a string's own text, or the name of the shim that a hook runs.
    """

    file: str
    keys: tuple[str, ...]
    value: Any
    item: str = ""
    is_default: bool = False  # Any value that the user has there will do.


class FileNames(Protocol):
    def __call__(self, root: str, *, personal: bool) -> list[str]:
        """Without `personal`, only the repository's settings count, as they must for what is generated."""


class Instructions(NamedTuple):
    file: str  # The one that it reads when no setting says otherwise.
    loaded: FileNames  # Those at the root that it would load, were they there. The bootstrap goes in the first.
    fallbacks: FileNames | None = None  # Where `file` is missing, it reads the first of these that exists.
    replacing: tuple[str, ...] = ()  # Files whose presence stops it from reading AGENTS.md.
    merged: tuple[str, ...] = ()  # It reads all of these, and those that have the same bytes once.
    beside: tuple[str, ...] = ()  # Other agents' files that it reads as well, whatever they hold.
    setting: str | None = None  # Where a repository can name another file for it to read.
    default_limit: int | None = None  # Bytes, past which it cuts its instructions.


class Rules(NamedTuple):
    folder: str
    suffix: str
    paths_key: str  # The key of the front matter that holds globs, which people leave unquoted.
    write_header: Callable[[str, Sequence[str], bool], list[str]]  # (description, paths, on request) to lines.
    read_header: Callable[[dict[str, Any]], tuple[Any, bool]]  # Takes out its own keys: (paths, on request).
    can_be_on_request: bool = False
    single_files: tuple[str, ...] = ()  # An older form: one file with no front matter.
    borrowed_folder: str = ""  # Another provider's, which it reads as well.
    hiding_line: str = ""  # Front matter that keeps a file from those of its modes which get the rule another way.

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}{self.suffix}"


class Syntax(NamedTuple):
    """The placeholders of a slash command. Their kinds: arguments, position, shell, file, escaped and other."""

    patterns: Mapping[str, str]  # By kind, a regular expression whose one group is the value. The first match wins.
    spellings: Mapping[str, str]  # By kind, with %s for the value.
    escapes: Mapping[str, str] = {}  # By kind, how text that looks like one is kept plain.
    first_position: int = 0
    runs_unasked: bool = False
    reports_absent_files: bool = False  # The others take a name that no file has for plain text.


class ManualFile(NamedTuple):
    """A file in a skill's folder that can say that only a person invokes the skill."""

    path: str
    is_manual: Callable[[bytes], bool]
    made_manual: Callable[[bytes], bytes]  # Given nothing where the skill lacks the file.


class Skills(NamedTuple):
    """What writing and importing a skill need, besides how the provider finds one (`loading.py`)."""

    manual_file: ManualFile | None = None  # Its switch, where that is not `disable-model-invocation`.
    minds_copies: bool = False  # It lists a skill twice, or warns, if two of its folders have it.
    is_off: Callable[[str, str], bool] | None = None  # Whether the settings in that folder limit the skill so named.


class Commands(NamedTuple):
    folder: str
    suffix: str
    write: Callable[[Mapping[str, Any], str, str], str]  # (front matter, body, marker) to the file's text.
    read: Callable[[str], str]  # The file's text as Markdown with front matter.
    syntax: Syntax
    manual_key: str = ""  # Keeps the model from invoking a command. With no such key, only a person can.
    clashes_with_mcp: bool = False  # It renames a command if an MCP prompt has its name.
    borrowed_folder: str = ""  # Another provider's, which its command-line program reads in place of `folder`.

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}{self.suffix}"


class Servers(NamedTuple):
    file: str  # JSON or TOML.
    key: str
    write: Callable[[Server], dict[str, Any]]  # A server that it has no form for is a Refusal.
    read: Callable[[dict[str, Any]], Server]  # The inverse. Keys that it does not know stay, for the caller to find.
    own_extras: Mapping[str, object] = {}  # What the entry of our own server has besides.
    own_settings: tuple[Setting, ...] = ()  # What lets our own server run with no dialog.
    for_cli: tuple["Servers", ...] = ()  # Its command-line program reads the first of these that exists, not `file`.
    merged_files: tuple[str, ...] = ()  # It reads these over `file`. We never write them.
    # (root, name) to how the repository's settings, outside its entry, switch a server off or limit it.
    restriction: Callable[[str, str], str | None] = lambda root, name: None
    switch_off: Callable[[str], Setting] | None = None  # Keeps it from the named server in a file that it shares.

    @property
    def is_toml(self) -> bool:
        return self.file.endswith(".toml")


class Hooks(NamedTuple):
    shims_folder: str = ""
    commands: Mapping[str, str] = {}  # By our event, the shell command that runs its shim.
    root_variable: str | None = None  # The provider sets it to the checkout's root, and `commands` read it.
    settings: tuple[Setting, ...] = ()  # The entries that have the provider run `commands`.
    command_key: str = "command"  # Where a hook's entry holds its command.
    group_key: str | None = None  # Where an entry holds a list of hooks, unless it is one hook itself.
    files: Mapping[str, Callable[[str], str]] = {}  # Wholly ours, as a plugin is: by path, from marker to text.

    def shim(self, event: str) -> str:
        return f"{self.shims_folder}/{shim_name(event)}"


class UserWiring(NamedTuple):
    """What `agents setup` puts among a person's own settings. Every path is absolute."""

    folder: str  # The agent's own. If it exists, this person uses the agent.
    settings: tuple[Setting, ...] = ()  # Entries in JSON files.
    toml_servers: str = ""  # A TOML file that is to have our server.
    files: Mapping[str, Callable[[str], str]] = {}  # Wholly ours: by path, from marker to text.
    locks: Mapping[str, str] = {}  # By file, the folder that the agent makes while it rewrites that file.
    advice: str = ""  # What the person has to do next.


class Wrapper(NamedTuple):
    """How a shell function passes it a first prompt."""

    prompt_arguments: tuple[str, ...] = ()
    prompt_prefix: str = ""
    root_only_file: str | None = None  # Settings that it does not find from a subfolder,
    subfolder_option: str | None = None  # and the option that loads them there.


def shim_name(event: str) -> str:
    return f"majordomus-session-{event}"


def fixed_names(*names: str) -> FileNames:
    """For a provider whose instruction files no setting changes."""
    return lambda root, *, personal: list(names)
