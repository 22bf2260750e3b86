"""`generate` and `import` beside ruler and rulesync: the same rules, from clean outputs each time."""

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
    _compare_import(lab, timer, table, 1000)


def _compare_import(lab, timer, table, count):
    name = f"`import`, {count:,} Cursor rules, 5 providers"
    if not timer.wants(name):
        return
    npm_tools.install()
    root = _with_cursor_rules(lab, "majordomus-import", count)
    lab.run(["majordomus", *INIT], root)
    ours = _import_case(lab, name, root, ["majordomus", "import"], ".ai/repo/rules", count)
    command = npm_tools.command("rulesync", "import", "--targets", "cursor", "--features", "rules")
    title = f"{_title(lab, 'rulesync', count)}, `import`"
    peer = _import_case(
        lab, title, _with_cursor_rules(lab, "rulesync-import", count), command, ".rulesync/rules", count
    )
    result, theirs = timer.measure(ours, peer, seconds=5)
    table.add(result, None if theirs.failure else theirs.ratio / 2, "half of rulesync")
    table.add(theirs)


def _with_cursor_rules(lab, name, count):
    root = _repository(lab, name)
    for number in range(count):
        header = f"---\ndescription: Convention {number:04}\nglobs: {rule_glob(number)}\nalwaysApply: false\n---\n"
        write(root / f".cursor/rules/rule-{number:04}.mdc", header + rule_body(number))
    return root


def _import_case(lab, name, root, command, sources, count):
    before = {path: path.read_bytes() if path.is_file() else None for path in root.rglob("*")}

    def restore():
        for path in sorted(root.rglob("*"), reverse=True):
            if path not in before:
                path.rmdir() if path.is_dir() else path.unlink()
            elif before[path] is not None and path.read_bytes() != before[path]:
                path.write_bytes(before[path])

    def verify(_):
        require(len(list((root / sources).glob("rule-*.md"))) == count, f"{name} left rules out of {sources}")

    return Case(name, lambda gauge: lab.run([*gauge, *command], root), prepare=restore, verify=verify)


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
