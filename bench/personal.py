"""The personal set-up: its commands, and its hooks in a repository that is not supervised."""

import json

from lab import require, write
from timing import Case

_IDLE = "a user-level hook outside a supervised repository: no Python"


def run(lab, scene, timer, table):
    home, plain = lab.scratch / "personal-home", lab.scratch / "unsupervised"
    for name in (".claude", ".codex", ".gemini"):
        (home / name).mkdir(parents=True, exist_ok=True)
    lab.run(["git", "init", "-q", plain])
    variables = {"HOME": str(home)}

    def majordomus(line, gauge=()):
        return lab.run([*gauge, "majordomus", *line.split()], plain, variables=variables)

    def command(line, expected, after, detail=""):
        name = f"`{line}`{detail}"
        return Case(name, lambda gauge: majordomus(line, gauge), expected, prepare=lambda: majordomus(after))

    for count in (10_000, 500):
        projects = {f"/project/{number}": {"allowedTools": [], "lastSessionId": "0" * 36} for number in range(count)}
        majordomus("agents setup --remove")
        write(home / ".claude.json", json.dumps({"projects": projects}, indent=2))
        detail = f", {count:,} projects in Claude Code's settings"
        table.measure(
            [
                command("agents setup", "Nothing was changed", "agents setup --remove", detail),
                command("agents setup --write", "Done", "agents setup --remove", detail),
                command("agents setup --remove", "Removed", "agents setup --write", detail),
            ]
        )
    table.measure([command("shell setup --remove", "Removed", "shell setup --shell bash --write")])
    if not timer.wants(_IDLE):
        return
    majordomus("agents setup --write")
    hook = json.loads((home / ".claude/settings.json").read_text())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    # This stand-in prints, so a hook that called majordomus would not be silent.
    write(spy := lab.scratch / "spy/majordomus", "#!/bin/sh\necho called\n")
    spy.chmod(0o755)
    spied = {**variables, "PATH": f"{spy.parent}:{lab.environment['PATH']}"}

    def call(gauge, folder=plain):
        return lab.run([*gauge, "sh", "-c", hook], folder, "{}", spied)

    def verify(output):
        require(not output, "it called majordomus")
        require(call((), scene.root), "it is silent in a supervised repository too")

    table.measure([Case(_IDLE, call, limit=1, verify=verify)])
