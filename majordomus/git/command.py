"""Running git."""

import os
import select
import time
from collections.abc import Collection, Iterable
from typing import Self

from majordomus.errors import OutOfTime, Refusal
from majordomus.git.process import GitProcess
from majordomus.on_behalf import callers_deadline, callers_variables
from majordomus.text import legible, one_line

# Inherited from a git hook, these would point every call at one repository, whatever folder we name.
_LOCATING = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
# A file monitor is a program that the repository names, and hooks run none of those.
_OPTIONS = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
_MOST_PATHSPECS = 200
_ENDED = -9  # The code of a git that we gave up on.


class GitTimeout(Refusal):
    pass


class Git:
    """A git command that starts at once and is read later, so that other work can run beside it."""

    def __init__(self, folder: str, *arguments: str, stdin: int | None = None) -> None:
        self._verb = next(word for word in arguments if not word.startswith("-"))
        self._started = time.monotonic()
        self.code = 0
        self.output = self.errors = b""
        self._process: GitProcess | None = GitProcess([*_OPTIONS, "-C", folder, *arguments], _environment(), stdin)

    def wait(self, seconds: float = 60) -> Self:
        """Collect the result, or end git and raise GitTimeout `seconds` after it started."""
        if process := self._process:
            self._process, self.code = None, _ENDED
            deadline = min(self._started + seconds, callers_deadline())
            try:
                self.code, self.output, self.errors = process.collect(deadline)
            except TimeoutError:
                if deadline == callers_deadline():
                    raise OutOfTime from None
                raise GitTimeout(f"git {self._verb} gave no answer within {seconds:g} s; try again") from None
        return self

    def answer(self, seconds: float = 60) -> str | None:
        """What git printed, or None if it failed."""
        return None if self.wait(seconds).code else self.text()

    def content(self, seconds: float = 60) -> bytes:
        if self.wait(seconds).code:
            raise Refusal(f"git {self._verb} failed: {self.complaint()}")
        return self.output

    def text(self, seconds: float = 60) -> str:
        return legible(os.fsdecode(self.content(seconds))).removesuffix("\n")

    def paths(self, seconds: float = 60) -> list[str]:
        """The entries that `-z` printed, as the file system spells them."""
        return [entry for entry in os.fsdecode(self.content(seconds)).split("\0") if entry]

    def says_yes(self, seconds: float = 60) -> bool:
        """For the commands whose exit code 1 means no. Any other failure is no answer."""
        if self.wait(seconds).code == 1:
            return False
        self.content()
        return True

    def complaint(self) -> str:
        lines = self.errors.decode(errors="replace").splitlines()
        rejected = [
            line.rpartition("\t")[2] for line in self.output.decode(errors="replace").split("\n") if line[:2] == "!\t"
        ]
        causes = [line.partition(": ")[2] for line in lines if line.startswith(("fatal: ", "error: "))]
        cause = one_line((rejected or causes or lines or ["no reason given"])[0], 400)
        remedy = next((line.strip() for line in lines if line.startswith("\tgit ")), None)
        return f"{cause}; if you trust it, run `{remedy}`" if remedy and "safe.directory" in remedy else cause


def git_with_input(folder: str, *arguments: str, content: bytes) -> Git:
    if len(content) <= select.PIPE_BUF:  # Any pipe holds this much with nobody reading.
        reading, writing = os.pipe()
        with open(reading, "rb") as pipe:
            with open(writing, "wb") as inlet:
                inlet.write(content)
            return Git(folder, *arguments, stdin=pipe.fileno())
    import tempfile  # It brings `shutil`, `random` and three compression libraries.

    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        return Git(folder, *arguments, stdin=file.fileno())


def run_to_its_end(folder: str, *arguments: str, stdin: int, setting: str | None = None) -> None:
    """For a git that must not stop half-way: it has a session of its own and no pipe, so it outlives us."""
    import subprocess
    import tempfile

    command = ["git", *_OPTIONS, *(("-c", setting) if setting else ()), "-C", folder, *arguments]
    with tempfile.TemporaryFile() as said:
        git = subprocess.Popen(
            command, env=_environment(), stdin=stdin, stdout=said, stderr=said, start_new_session=True
        )
        try:
            git.wait()
        finally:
            git.wait()  # After Ctrl-C too, or our next step would race with it.
        if git.returncode:
            said.seek(0)
            raise Refusal(f"git {arguments[0]} failed: {one_line(said.read().decode(errors='replace'), 400)}")


def _environment() -> dict[str, str]:
    return {name: value for name, value in callers_variables().items() if name not in _LOCATING}


def nul_separated(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def pathspec(paths: Collection[str]) -> tuple[str, ...]:
    """Past a number that a command line surely holds, git is asked about everything."""
    return ("--", *paths) if len(paths) <= _MOST_PATHSPECS else ("--",)
