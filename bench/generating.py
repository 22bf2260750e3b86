"""`generate` beside ruler and rulesync: the same rules, from clean outputs each time."""

import shutil

import npm_tools
from lab import require, write
from repositories import INIT, rule_body, rule_glob, write_rules
from timing import Case

_RULER = ["apply", "--local-only", "--agents", "claude,codex,gemini-cli,cursor,copilot"]
# rulesync 17 has no rules for Gemini CLI; Antigravity CLI, its successor there, is the fifth target.
_RULESYNC = ["generate", "--features", "rules", "--targets", "claudecode,codexcli,antigravity-cli,cursor,copilot"]
_RULE_FOLDERS = (".claude/rules", ".cursor/rules", ".github/instructions")


def compare(lab, timer, table):
    for count, peer, share, words in ((10, _ruler, 2, "half of ruler"), (1000, _rulesync, 5, "a fifth of rulesync")):
        name = f"`generate`, {count:,} rules, 5 providers"
        if timer.wants(name):
            npm_tools.install()
            first = _majordomus(lab, f"{name}, first run in a clone", count, cached=False)
            *ours, theirs = timer.measure(
                _majordomus(lab, name, count, cached=True), first, peer(lab, count), seconds=5
            )
            for result in ours:
                table.add(result, None if theirs.failure else theirs.ratio / share, words)
            table.add(theirs)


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
    command = npm_tools.command("ruler", *_RULER)
    return _case(lab, _title(lab, "@intellectronica/ruler", count), root, command, count, ("CLAUDE.md", "AGENTS.md"))


def _rulesync(lab, count):
    root = _repository(lab, "rulesync")
    for number in range(count):
        header = f'---\ntargets: ["*"]\ndescription: Convention {number:04}\nglobs: ["{rule_glob(number)}"]\n---\n'
        write(root / f".rulesync/rules/rule-{number:04}.md", header + rule_body(number))
    command = npm_tools.command("rulesync", *_RULESYNC)
    outputs = (*_RULE_FOLDERS, "AGENTS.md", ".agents/rules")
    return _case(lab, _title(lab, "rulesync", count), root, command, count, outputs)


def _title(lab, package, count):
    return f"{npm_tools.title(lab, package)}, {count:,} rules"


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
