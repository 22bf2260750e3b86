"""Evidence: recorded runs of the tests behind each promise, and the verdict that they give for this tree."""

import functools
import hashlib
import os
import re
import shlex
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from majordomus.errors import Refusal, suggestion
from majordomus.git.command import Git
from majordomus.git.tree import Tree
from majordomus.globs import anchor, covers, is_literal
from majordomus.layer.guarantees import load_guarantees
from majordomus.layer.reader import Reader
from majordomus.layer.rules import Rule, load_rules
from majordomus.runs import outcomes, records, runner
from majordomus.runs.outcomes import Outcome
from majordomus.runs.records import Run
from majordomus.workspace import Workspace

_RUNNERS = {".sh": "bash", ".bats": "bats", ".py": "pytest"}
_TEST_FILE = re.compile(r"[\w.][\w./-]*\.(?:py|sh|bash|bats|[cm]?[jt]sx?|rb|go|rs|exs)")


class Promise(NamedTuple):
    id: str
    statement: str
    files: list[str]
    test: str
    local_source: str | None = None  # A rule's file in a local layer, which lies outside the checkout.


class Proof(NamedTuple):
    promise: Promise
    verdict: Literal["proven", "stale", "failing", "not_run", "dangling"]
    missing: list[str]
    ran_at: float | None
    run: Run | None = None  # Unless it has been pruned.
    written_since: Sequence[str] = ()  # Of a stale one: its files that are newer than its run.


def promises(reader: Reader, rules: list[Rule] | None = None) -> list[Promise]:
    """The guarantees, and the rules that name tests. By default, those are all the layer's rules."""
    found = [Promise(one.id, one.statement, one.files, one.test) for one in load_guarantees(reader)]
    for rule in load_rules(reader) if rules is None else rules:
        if rule.tests and rule.is_active:
            files = [test.partition("::")[0] for test in rule.tests if _is_path(test)]
            command = " && ".join(_command_for(test) if _is_path(test) else f"({test})" for test in rule.tests)
            local_source = rule.file if reader.is_local else None
            found.append(Promise(f"rule:{rule.id}", rule.summary, [rule.file, *files], command, local_source))
    return found


def verdicts(space: Workspace, rules: list[Rule] | None = None) -> list[Proof]:
    tree = _Tree(space.root)
    return [_proof(space, tree, promise) for promise in promises(Reader(space.root), rules)]


def promises_named(root: str, names: Sequence[str]) -> list[Promise]:
    """With no names, all of them."""
    known = {promise.id: promise for promise in promises(Reader(root))}
    names = [name if name in known or f"rule:{name}" not in known else f"rule:{name}" for name in names]
    if unknown := [name for name in names if name not in known]:
        raise Refusal(f"no guarantee has the id '{unknown[0]}'; {suggestion(unknown[0], known)}")
    return [known[name] for name in names or known]


def record(space: Workspace, names: Sequence[str], author: str) -> list[Proof]:
    chosen = promises_named(space.root, names)
    space.db.require_writable()  # Say so before the tests have run, not after.
    for promise in chosen:
        # Taken before the run: an input that changes during it leaves the verdict stale.
        digest, missing = _Tree(space.root).inputs(promise)
        if missing:
            continue
        head = space.checkout.head
        run = runner.run(space, promise.id, promise.test, purpose="evidence", author=author)
        if run.state == "cancelled":  # That says nothing about the promise.
            raise Refusal(f"run {run.id} was cancelled, so {promise.id} and those after it keep their verdicts")
        outcomes.record(space.db, Outcome(promise.id, digest, run.state == "passed", head, time.time(), run.id))
    tree = _Tree(space.root)
    return [_proof(space, tree, promise) for promise in chosen]


class _Tree:
    """The checkout's files as they are now. Each is hashed once."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._hash = functools.cache(self._hash_file)
        self._files = functools.cache(self._matching)

    def inputs(self, promise: Promise) -> tuple[str, list[str]]:
        """A digest of the command and the files, the test's own among them; and the names that are gone."""
        matches = self._matches(promise)
        digest = hashlib.sha256(promise.test.encode())
        for path in sorted({path for paths in matches.values() for path in paths}):
            digest.update(f"\0{path}\0{self._hash(path)}".encode(errors="surrogateescape"))
        return digest.hexdigest(), [name for name, paths in matches.items() if not paths]

    def written_since(self, promise: Promise, when: float) -> list[str]:
        found = {path for paths in self._matches(promise).values() for path in paths}
        return sorted(path for path in found if os.path.getmtime(os.path.join(self._root, path)) > when)

    def _matches(self, promise: Promise) -> dict[str, list[str]]:
        words = [word.partition("::")[0].strip("'\"") for word in re.split(r"[\s;&|()]+", promise.test)]
        elsewhere = "cd" in words  # Then its paths are not from the root.
        named = [word for word in words if _TEST_FILE.fullmatch(word) and not elsewhere and ".." not in word]
        return {
            name: [name] if name == promise.local_source else self._files(name) for name in (*promise.files, *named)
        }

    def _matching(self, name: str) -> list[str]:
        pattern = os.path.normpath(name)
        if os.path.isfile(f"{self._root}/{Tree(self._root).resolve(pattern if is_literal(pattern) else '.')}"):
            return [pattern]
        listed = Git(self._root, "ls-files", "-z", "-co", "--exclude-standard", "--", anchor(pattern) or ".")
        return [path for path in listed.paths() if covers(pattern, path) and os.path.isfile(f"{self._root}/{path}")]

    def _hash_file(self, path: str) -> str:
        digest = hashlib.sha256()  # `file_digest` clears a large buffer for each file, which doubles the time.
        with open(os.path.join(self._root, path), "rb", buffering=0) as file:
            while chunk := file.read(1 << 16):
                digest.update(chunk)
        return digest.hexdigest()


def _proof(space: Workspace, tree: _Tree, promise: Promise) -> Proof:
    digest, missing = tree.inputs(promise)
    outcome = outcomes.nearest(space.db, promise.id, digest)
    ran_at = outcome.ran_at if outcome else None
    if missing or not outcome:
        return Proof(promise, "dangling" if missing else "not_run", missing, ran_at)
    run = records.find(space.db, outcome.run_id) if outcome.run_id else None
    if outcome.digest != digest:
        newer = tree.written_since(promise, run.started_at if run else outcome.ran_at)
        return Proof(promise, "stale", missing, ran_at, run, newer)
    return Proof(promise, "proven" if outcome.passed else "failing", missing, ran_at, run)


def _is_path(test: str) -> bool:
    return len(test.split()) == 1 and ("/" in test or "." in test)


def _command_for(test: str) -> str:
    runner = _RUNNERS.get(os.path.splitext(test.partition("::")[0])[1])
    return f"{runner} {shlex.quote(test)}" if runner else shlex.quote(f"./{test}")
