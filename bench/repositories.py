"""The git side of the repositories that are measured: files, rules and worktrees."""

import shutil
import time
from dataclasses import dataclass

from lab import write

PROVIDERS = ("claude-code", "codex", "gemini", "cursor", "copilot")
INIT = ["init", *(word for provider in PROVIDERS for word in ("--provider", provider))]
GUARANTEES = 'guarantees:\n  - {id: builds, statement: It builds., files: [src/p0], test: "true"}\n'


@dataclass(frozen=True)
class Size:
    files: int
    worktrees: int
    sessions: int
    rules: int

    def __str__(self):
        return (
            f"{self.files:,} files, {self.worktrees} linked worktrees (sparse, and clean), "
            f"{self.sessions:,} past sessions and {self.rules:,} rules"
        )


SMALL = Size(files=200, worktrees=2, sessions=10, rules=10)
LARGE = Size(files=100_000, worktrees=50, sessions=10_000, rules=1000)


def source_file(number):
    return f"src/p{number // 1000}/m{number // 20 % 50}/f{number % 20}.py"


def rule_body(number):
    points = "".join(f"- Point {point}: keep functions short, and name what they return.\n" for point in range(5))
    return f"# Convention {number:04}\n\n{points}"


def rule_glob(number):
    return f"src/p{number // 50}/m{number % 50}/**"


def write_rules(root, count):
    for number in range(count):
        header = f'---\ndescription: Convention {number:04}\npaths: ["{rule_glob(number)}"]\n---\n'
        write(root / f".ai/repo/rules/rule-{number:04}.md", header + rule_body(number))


def prepared(lab, name, size):
    """The root of a clean checkout, wired by the wheel under test. It is built unless an earlier run kept it."""
    folder = lab.kept / name
    root, stamp = folder / "repo", folder / "built"
    if not stamp.exists() or stamp.read_text() != repr(size):
        shutil.rmtree(folder, ignore_errors=True)
        _build(lab, root, size)
        stamp.write_text(repr(size))
    lab.run(["git", "reset", "--quiet", "--hard", "built"], root)
    lab.run(["git", "clean", "--quiet", "--force", "-d"], root)
    shutil.rmtree(root / ".git/majordomus", ignore_errors=True)
    lab.run(["majordomus", "generate"], root)
    _commit(lab, root, "Generate")
    return root


def worktree_of(root, number):
    return root.parent / f"repo-wt/w{number}"


def _build(lab, root, size):
    root.mkdir(parents=True)
    lab.run(["git", "init", "--quiet", "--initial-branch=main"], root)
    lab.run(["git", "fast-import", "--quiet"], root, _first_commit(size.files))
    lab.run(["git", "reset", "--quiet", "--hard"], root)
    write_rules(root, size.rules)
    write(root / ".ai/repo/guarantees.yaml", GUARANTEES)
    lab.run(["majordomus", *INIT], root)
    time.sleep(1)  # Git reads a file again at every status if it is as new as the index.
    _commit(lab, root, "Supervise")
    lab.run(["git", "tag", "built"], root)
    for number in range(size.worktrees):
        worktree = worktree_of(root, number)
        lab.run(["git", "worktree", "add", "--quiet", "--no-checkout", worktree], root)
        lab.run(["git", "sparse-checkout", "set", "--sparse-index", ".ai/repo/prompts", ".claude/hooks"], worktree)
        lab.run(["git", "checkout", "--quiet"], worktree)


def _first_commit(files):
    lines = ["commit refs/heads/main", "committer Bench <bench@example.invalid> 1700000000 +0000", "data 5", "Start"]
    for number in range(files):
        content = f"VALUE = {number}\n"
        lines += [f"M 100644 inline {source_file(number)}", f"data {len(content)}", content]
    return "\n".join(lines)


def _commit(lab, root, subject):
    lab.run(["git", "add", "--all"], root)
    lab.run(["git", "commit", "--quiet", "--allow-empty", "--message", subject], root)
