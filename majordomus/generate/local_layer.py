"""The folder of a local layer: making it, knowing whether it was edited, and taking it away."""

import hashlib
import os
import shutil
import time
from collections.abc import Mapping

import msgspec

from majordomus.errors import Refusal
from majordomus.files import read_bytes, write_atomically, write_new
from majordomus.git.checkout import Checkout
from majordomus.git.worktrees import list_worktrees
from majordomus.layer.paths import LAYER, MANIFEST, is_local
from majordomus.layer.superseded import TOLD
from majordomus.state.folder import private_folder

_ORIGIN = f"{LAYER}/.origin.json"
BOOKKEEPING = (_ORIGIN, TOLD)


class Origin(msgspec.Struct):
    """Digests of the layer as it was made and as it was last moved, and the providers that nobody asked for."""

    starter: str = ""
    moved: str = ""
    default_providers: list[str] = []


class LocalLayer:
    """A layer in git's common directory. Hold the lock on that directory while changing it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout, self._home = checkout, checkout.common_dir
        self.folder = f"{self._home}/{LAYER}"
        self._scratch = f"{self.folder}.majordomus-tmp"

    def create(self, files: Mapping[str, bytes], default_providers: list[str]) -> None:
        """Build the layer in a scratch folder and rename that, so that it never exists in part."""
        if os.path.lexists(self.folder):
            raise Refusal(f"{self._home}/{MANIFEST}: missing; move {self.folder} out of the way, and try again")
        origin = Origin(starter=digest_of(files), default_providers=default_providers)
        self._sweep()
        try:
            os.mkdir(self._scratch, 0o700)
            for path, content in {**files, _ORIGIN: msgspec.json.encode(origin)}.items():
                os.makedirs(os.path.dirname(staged := self._scratch + path.removeprefix(LAYER)), exist_ok=True)
                write_new(staged, content)
            os.rename(self._scratch, self.folder)
        except OSError as error:
            self._sweep()
            cause = f"cannot be written ({error.strerror}); nothing was changed"
            raise Refusal(f"{self.folder}: {cause}; mend that, and try again") from None

    def origin(self) -> Origin:
        try:
            return msgspec.json.decode(read_bytes(f"{self._home}/{_ORIGIN}") or b"", type=Origin)
        except msgspec.DecodeError:
            return Origin()  # With no digests, the layer counts as edited and is kept.

    def note_move(self, digest: str) -> None:
        origin = msgspec.structs.replace(self.origin(), moved=digest)
        write_atomically(f"{self._home}/{_ORIGIN}", msgspec.json.encode(origin))

    def holds_only(self, digest: str) -> bool:
        """Whether its files have exactly this digest. With a link or an unreadable file, the answer is no."""
        files, unreadable = {}, list[OSError]()
        for folder, subfolders, names in os.walk(self.folder, onerror=unreadable.append):
            if any(os.path.islink(os.path.join(folder, name)) for name in (*subfolders, *names)):
                return False
            for name in names:
                if (path := os.path.relpath(f"{folder}/{name}", self._home)) not in BOOKKEEPING:
                    try:
                        files[path] = read_bytes(f"{folder}/{name}") or b""
                    except (OSError, Refusal):
                        return False
        return not unreadable and not os.path.islink(self.folder) and digest_of(files) == digest

    def dependants(self) -> list[str]:
        """The checkouts that have no other layer. A locked one that is away, as on a removable disk, may be one."""
        worktrees = list_worktrees(self._checkout)
        return [one.path for one in worktrees if is_local(one.path) or (one.locked and not one.exists)]

    def delete(self) -> None:
        self._sweep()
        os.rename(self.folder, self._scratch)  # So that no half of it is ever in use.
        self._sweep()

    def set_aside(self) -> str:
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        os.rename(self.folder, place := f"{private_folder(self._checkout.state_dir, 'layers')}/{name}")
        return place

    def _sweep(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)


def digest_of(files: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for path, content in sorted(files.items()):
        digest.update(b"%b\0%d\0%b" % (os.fsencode(path), len(content), content))
    return digest.hexdigest()
