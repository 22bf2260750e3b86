"""`generate` beside ruler and rulesync: the same rules, from clean outputs each time."""

import json
import shutil
import subprocess

from lab import HERE, require, write
from repositories import INIT, rule_body, rule_glob, write_rules
from timing import Case

_MODULES = HERE / "node_modules"
_RULER = ["apply", "--local-only", "--agents", "claude,codex,gemini-cli,cursor,copilot"]
# rulesync 17 has no rules for Gemini CLI; Antigravity CLI, its successor there, is the fifth target.
_RULESYNC = ["generate", "--features", "rules", "--targets", "claudecode,codexcli,antigravity-cli,cursor,copilot"]
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions")


def compare(lab, timer, table):
    for count, peer, share, words in ((10, _ruler, 2, "half of ruler"), (1000, _rulesync, 5, "a fifth of rulesync")):
        name = f"`generate`, {count:,} rules, 5 providers"
        if timer.wants(name):
            _install()
            first = _majordomus(lab, f"{name}, first run in a clone", count, cached=False)
            *ours, theirs = timer.measure(
                _majordomus(lab, name, count, cached=True), first, peer(lab, count), seconds=5
            )
            for result in ours:
                table.add(result, None if theirs.failure else theirs.ratio / share, words)
            table.add(theirs)


def _install():
    lock, installed = HERE / "package-lock.json", _MODULES / "installed-lock.json"
    if not installed.exists() or installed.read_bytes() != lock.read_bytes():
        # Not --ignore-scripts: the `node` package fetches its binary in one.
        npm = ["npm", "ci", "--no-audit", "--no-fund", "--loglevel=error"]
        subprocess.run(npm, cwd=HERE, check=True, stdout=subprocess.DEVNULL)
        shutil.copy(lock, installed)


def _majordomus(lab, name, count, *, cached):
    root = _repository(lab, f"majordomus-{count}-{cached}")
    write_rules(root, count)
    lab.run(["majordomus", *INIT], root)
    lab.run(["majordomus", "remove"], root)
    if not cached:
        shutil.rmtree(root / ".git/majordomus")
    outputs = (*_RULE_FOLDERS, "AGENTS.md", "GEMINI.md")
    return _case(lab, name, root, ["majordomus", "generate"], count, outputs)


def _ruler(lab, count):
    root = _repository(lab, "ruler")
    for number in range(count):
        write(root / f".ruler/rule-{number:04}.md", rule_body(number))
    command = [_MODULES / ".bin/node", _MODULES / ".bin/ruler", *_RULER]
    return _case(lab, _title(lab, "@intellectronica/ruler", count), root, command, count, ("CLAUDE.md", "AGENTS.md"))


def _rulesync(lab, count):
    root = _repository(lab, "rulesync")
    for number in range(count):
        header = f'---\ntargets: ["*"]\ndescription: Convention {number:04}\nglobs: ["{rule_glob(number)}"]\n---\n'
        write(root / f".rulesync/rules/rule-{number:04}.md", header + rule_body(number))
    command = [_MODULES / ".bin/node", _MODULES / ".bin/rulesync", *_RULESYNC]
    outputs = (*_RULE_FOLDERS, "AGENTS.md", ".agents/rules")
    return _case(lab, _title(lab, "rulesync", count), root, command, count, outputs)


def _title(lab, package, count):
    version = json.loads((_MODULES / package / "package.json").read_text())["version"]
    node = lab.run([_MODULES / ".bin/node", "--version"]).strip()
    return f"{package.rpartition('/')[2]} {version} on Node {node}, {count:,} rules"


def _repository(lab, name):
    root = lab.scratch / "generating" / name
    shutil.rmtree(root, ignore_errors=True)
    lab.run(["git", "init", "--quiet", root])
    return root


def _case(lab, name, root, command, count, outputs):
    sources = set(root.rglob("*"))

    def clean():
        for path in sorted(set(root.rglob("*")) - sources, reverse=True):
            path.rmdir() if path.is_dir() else path.unlink()

    def verify(_):
        for output in outputs:
            path = root / output
            require(path.exists(), f"{name} did not write {output}")
            text = "".join(file.read_text() for file in (path.iterdir() if path.is_dir() else [path]))
            # A bootstrap may point to the rules in place of holding them.
            whole = all(f"Convention {number:04}" in text for number in (0, count - 1))
            require(whole or (path.is_file() and ".ai/repo/rules" in text), f"{name} left rules out of {output}")

    return Case(name, lambda gauge: lab.run([*gauge, *command], root), prepare=clean, verify=verify)
