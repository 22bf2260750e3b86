"""The two ends of a local layer: `init` moves it into the repository, and `remove` takes it away."""

import os
import re
from collections.abc import Mapping, Sequence

from majordomus.credentials import credential_in, credential_in_server
from majordomus.daemon import launch
from majordomus.errors import Refusal
from majordomus.files import read_bytes
from majordomus.generate.local_layer import BOOKKEEPING, LocalLayer
from majordomus.generate.outcome import Outcome
from majordomus.git.checkout import Checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.paths import LAYER, POLICY, is_supervised
from majordomus.layer.policy import Policy
from majordomus.layer.reader import Reader
from majordomus.state.folder import FolderLock
from majordomus.text import listing

_PROVIDERS_BLOCK = re.compile(r"(?m)^providers: *\n((?:(?:  .*|#.*|)\n)*)")
_UNEDITED_PROVIDER = re.compile(r"(?m)^  ([\w-]+): \{\}\n")


def files_to_move(reader: Reader, policy: Policy) -> dict[str, bytes]:
    """All that the local layer holds. It was private until now, so none of it may be a credential."""
    names = [f"{LAYER}/{name}" for name in reader.files_under(LAYER)]
    files = {path: reader.content(path) or b"" for path in names if path not in BOOKKEEPING}
    found = [(POLICY, credential_in_server(server.definition())) for server in policy.mcp_servers.values()]
    found += [(path, credential_in(content.decode(errors="replace"))) for path, content in files.items()]
    for path, credential in found:
        if credential:
            cause = f"seems to hold a credential ({credential}), which would be committed"
            raise Refusal(f"{reader.shown(path)}: {cause}; nothing was moved; take it out, and try again")
    return files


def require_room(reader: Reader, files: Mapping[str, bytes]) -> None:
    """Refuse if a different file is in the way. An identical one is left over from an interrupted move."""
    for path, content in files.items():
        if read_bytes(f"{reader.root}/{reader.tree.resolve(path)}", name=path) not in (None, content):
            raise Refusal(f"{path}: is in the way of {reader.shown(path)}; move one of them out")


def with_providers(text: str, wanted: Mapping[str, str], unasked: Sequence[str], added: Sequence[str]) -> str:
    """The policy's text for a repository. `wanted` gives the options of those that are used here.

    A line that the person has edited stays. An `unasked` one that is not wanted goes, unless none would be left.
    """
    if not (block := _PROVIDERS_BLOCK.search(text)):
        return text

    def settled(line: re.Match[str]) -> str:
        if line[1] in wanted:
            return f"  {line[1]}: {wanted[line[1]]}\n"
        return "" if line[1] in unasked else line[0]

    lines = "".join(f"  {name}: {wanted[name]}\n" for name in added) + _UNEDITED_PROVIDER.sub(settled, block[1])
    return text[: block.start(1)] + lines + text[block.end(1) :] if re.search(r"(?m)^  \w", lines) else text


def retire(local: LocalLayer) -> str:
    """After a move, delete or set aside the local layer unless a worktree needs it. Returns the note to show."""
    if dependants := local.dependants():
        return (
            f"The local layer stays in {local.folder}/, since {listing(dependants, 3)} would have none without it. "
            f"Once each worktree has the committed {LAYER}/, run `majordomus init` again to finish the move."
        )
    if local.holds_only(local.origin().moved):
        local.delete()
        return f"The local layer has moved from {local.folder}/ to {LAYER}/. Tasks, notes and sessions are kept."
    return (
        f"The local layer has moved to {LAYER}/. It holds more than was moved, so it is kept in {local.set_aside()}/."
    )


def remove_local(checkout: Checkout) -> Outcome:
    local = LocalLayer(checkout)
    with FolderLock(checkout.common_dir):
        dependants = local.dependants()
        if local.holds_only(local.origin().starter):
            local.delete()
            outcome = Outcome([("delete", f"{local.folder}/")])
        else:
            note = f"You had edited the local layer, so it is kept in {local.set_aside()}/."
            outcome = Outcome([("set aside", f"{local.folder}/")], notes=[note])
    if is_supervised(checkout.root):
        outcome.notes.append(
            f"The repository's own {LAYER}/ is left, and still in use. To take its wiring out, run this again."
        )
    if others := [path for path in dependants if os.path.realpath(path) != checkout.root]:
        outcome.notes.append(f"That also ends supervision in {listing(others, 3)}.")
    if not any(is_supervised(one.path) for one in list_worktrees(checkout)):
        launch.stop(checkout.state_dir)
    return outcome
