"""The bytes of imported rules that had to be rewritten, so that no agent gets one twice. `remove` gives them back."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from majordomus.files import read_bytes, write_atomically
from majordomus.generate.artifacts import MARKER_LINE, File, marker
from majordomus.generate.digests import exact_digest, is_made_from
from majordomus.git.checkout import find_checkout
from majordomus.layer.front_matter import Page
from majordomus.state.folder import private_folder

_FOLDER = "originals"


def original_in(path: str, found: bytes, file: File, fingerprints: Iterable[str]) -> dict[str, bytes]:
    """The file's bytes under the name to store them by, if it is the author's own text of the current rule."""
    if not file.alone or MARKER_LINE.search(found):
        return {}
    body = Page(file.alone.decode(), path).body.encode()
    unhidden = file.alone.removesuffix(body) + f"<!-- {marker(file.source)} -->\n\n".encode() + body
    is_current = any(is_made_from(one, made) for one in fingerprints for made in (b"", unhidden))
    return {_name(path, file.alone): found} if is_current else {}


def keep_originals(state_dir: str, originals: Mapping[str, bytes]) -> None:
    for name, content in originals.items():
        write_atomically(f"{private_folder(state_dir, _FOLDER)}/{name}", content)


def as_given_back(root: str, path: str, found: bytes, file: File) -> File:
    """The file as `remove` restores it: the stored original or, if this clone has none for the rule, our layout."""
    if not file.alone:
        return file
    original = read_bytes(f"{find_checkout(root).state_dir}/{_FOLDER}/{_name(path, file.alone)}")
    return replace(file, alone=original or (file.alone.replace(b"\n", b"\r\n") if b"\r\n" in found else file.alone))


def _name(path: str, rule: bytes) -> str:
    return exact_digest(path.encode(errors="surrogateescape")) + exact_digest(rule)
