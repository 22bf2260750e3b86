"""The bytes of files that `import` had to rewrite, so that no agent gets a rule twice. `remove` gives them back."""

from majordomus.files import read_bytes, write_atomically
from majordomus.generate.digests import exact_digest
from majordomus.git.checkout import find_checkout
from majordomus.state.folder import private_folder

_FOLDER = "originals"


def keep_original(state_dir: str, path: str, original: bytes, rewritten: bytes) -> None:
    write_atomically(f"{private_folder(state_dir, _FOLDER)}/{_name(path, rewritten)}", original)


def original_of(root: str, path: str, content: bytes) -> bytes | None:
    """None once the file has changed, and in any other clone."""
    return read_bytes(f"{find_checkout(root).state_dir}/{_FOLDER}/{_name(path, content)}")


def _name(path: str, content: bytes) -> str:
    return exact_digest(path.encode(errors="surrogateescape")) + exact_digest(content)
