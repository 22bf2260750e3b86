"""Run git without `subprocess`, whose import alone would take a fifth of a hook's time."""

from __future__ import annotations

import os
import select
import time

from majordomus.errors import Refusal
from majordomus.text import legible, one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

# Inherited from a git hook, these would point every call at one repository, whatever folder we name.
_LOCATING = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
# A file monitor is a program that the repository names, and hooks run none of those.
_OPTIONS = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
_MOST_PATHSPECS = 200


class GitTimeout(Refusal):
    pass


class Git:
    """A git command that starts at once and is read later, so that other work can run beside it."""

    def __init__(self, folder: str, *arguments: str, stdin: int | None = None) -> None:
        self._verb = next(word for word in arguments if not word.startswith("-"))
        self._started = time.monotonic()
        self.code = 0
        self.output = self.errors = b""
        (self._out, out_end), (self._err, err_end) = os.pipe(), os.pipe()
        source = (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)
        try:
            self._pid = os.posix_spawnp(
                "git",
                ["git", *_OPTIONS, "-C", folder, *arguments],
                {name: value for name, value in os.environ.items() if name not in _LOCATING},
                file_actions=[
                    source if stdin is None else (os.POSIX_SPAWN_DUP2, stdin, 0),
                    (os.POSIX_SPAWN_DUP2, out_end, 1),
                    (os.POSIX_SPAWN_DUP2, err_end, 2),
                ],
            )
        except FileNotFoundError:
            raise Refusal("git is not on PATH; install it") from None
        finally:
            os.close(out_end)
            os.close(err_end)

    def wait(self, seconds: float = 60) -> Git:
        """Collect the result, or end git and raise GitTimeout `seconds` after it started."""
        if not self._pid:
            return self
        chunks: dict[int, list[bytes]] = {self._out: [], self._err: []}
        pipes = select.poll()
        for pipe in chunks:
            pipes.register(pipe, select.POLLIN)
        still_open = len(chunks)
        try:
            while still_open:
                ready = pipes.poll(max(0, self._started + seconds - time.monotonic()) * 1000)
                if not ready:
                    raise GitTimeout(f"git {self._verb} gave no answer within {seconds:g} s; try again")
                for pipe, _ in ready:
                    chunks[pipe].append(os.read(pipe, 1 << 16))
                    if not chunks[pipe][-1]:
                        pipes.unregister(pipe)
                        still_open -= 1
        finally:
            if still_open:
                os.kill(self._pid, 9)
            self.code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            self._pid = 0
            for pipe in chunks:
                os.close(pipe)
        self.output, self.errors = b"".join(chunks[self._out]), b"".join(chunks[self._err])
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
    import tempfile

    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        return Git(folder, *arguments, stdin=file.fileno())


def nul_separated(paths: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{path}\0" for path in paths))


def pathspec(paths: Collection[str]) -> tuple[str, ...]:
    """Past a number that a command line surely holds, git is asked about everything."""
    return ("--", *paths) if len(paths) <= _MOST_PATHSPECS else ("--",)
