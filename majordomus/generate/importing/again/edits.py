"""An edited output, and the checks that come before any of it reaches the layer."""

from typing import NamedTuple

from majordomus.errors import Refusal
from majordomus.files import clean, decode
from majordomus.generate.artifacts import MARKER_LINE, File
from majordomus.generate.digests import meaning_digest
from majordomus.generate.importing.again.texts import carry_over
from majordomus.generate.importing.intake import Intake
from majordomus.generate.merge.change import Conflict, diff
from majordomus.guard.copying import private


class Edit(NamedTuple):
    path: str
    found: bytes
    output: File  # What we would generate, under the name that we would give it.
    is_adopted: bool

    @property
    def is_as_its_author_wrote_it(self) -> bool:
        """Whether it was imported and never rewritten. It may then lack keys of its source without being edited."""
        return self.is_adopted and not MARKER_LINE.search(self.found)

    def texts(self) -> tuple[str, str]:
        """As generated and as edited, without our marker."""
        old, new = (clean(decode(MARKER_LINE.sub(b"", one, 1), self.path)) for one in (self.output.content, self.found))
        return old, new

    def body(self, generated: str, edited: str, source: str) -> str | None:
        """The source's new body. None if the words have not changed."""
        generated, edited, source = (text.strip("\n").rstrip() for text in (generated, edited, source))
        if meaning_digest(".md", generated.encode()) == meaning_digest(".md", edited.encode()):
            return None
        if not edited:
            raise Refusal(f"{self.path}: it is empty now; delete the file to delete {self.output.source}")
        return self.carried_over(generated, edited, source)

    def carried_over(self, generated: str, edited: str, source: str) -> str:
        if (text := carry_over(generated, edited, source)) is None:
            raise self.refusal("the edited lines are not in its source as they stand here")
        return text

    def refusal(self, cause: str) -> Conflict:
        remedy = f"make the change in {self.output.source}, then run `majordomus generate --force`, which keeps a copy"
        return Conflict(f"{self.path}: {cause}; {remedy}", diff(self.path, self.output.content, self.found))


def require_shared(intake: Intake, path: str, source: str) -> None:
    if reason := private(intake.reader.tree, [path]).get(path):
        remedy = f"make the change in {source}, then run `majordomus generate --force`, which keeps a copy"
        raise Refusal(f"{path}: edited by hand, and {reason}, so it may be private; {remedy}")


def require_shareable(intake: Intake, edit: Edit) -> None:
    """Only its new lines are searched for a credential: the layer has the others."""
    require_shared(intake, edit.path, edit.output.source)
    known = set(edit.output.content.splitlines())
    added = b"\n".join(line for line in edit.found.splitlines() if line not in known)
    intake.require_no_credential(edit.path, added.decode(errors="replace"))


def both_changed(path: str, found: bytes, source: str, generated: bytes) -> Conflict:
    remedy = "put what you want in the source, then run `majordomus generate --force`, which keeps a copy"
    versions = diff(path, generated, found, old_name=source)
    return Conflict(f"{path}: edited by hand, and {source} has changed too; {remedy}", versions)


def edited_differently(first: tuple[str, bytes], second: tuple[str, bytes], source: str) -> Conflict:
    """Each is an output's path, and what it would make of the source."""
    cause = f"{first[0]} and {second[0]} come from {source}, and were changed differently"
    versions = diff(second[0], first[1], second[1], old_name=first[0])
    return Conflict(f"{cause}; make them agree, or undo one, and import again", versions)
