"""Over mixed configurations, `import` loses nothing, doubles nothing and widens nothing."""

import itertools
import json

from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from majordomus.generate.importing import import_existing
from majordomus.generate.initialise import initialise
from majordomus.git.checkout import find_checkout
from majordomus.layer.reader import Reader
from majordomus.loads.files import Files
from majordomus.loads.model import load_of
from majordomus.providers.registry import PROVIDERS
from tests.support import Repo

SKILL = "---\nname: {name}\ndescription: Does it\n%s---\n{text}\n"
# Each kind of file that a team may have, with `{name}` and `{text}` to fill in.
KINDS = [
    ("AGENTS.md", "{text}\n"),
    ("CLAUDE.md", "{text}\n"),
    (".cursorrules", "{text}\n"),
    (".github/copilot-instructions.md", "{text}\n"),
    (".claude/rules/{name}.md", "{text}\n"),
    (".claude/rules/{name}.md", "---\npaths: src/**\n---\n{text}\n"),
    (".cursor/rules/{name}.mdc", "---\nalwaysApply: true\n---\n{text}\n"),
    (".cursor/rules/{name}.mdc", "---\nglobs: src/**\n---\n{text}\n"),
    (".cursor/rules/{name}.mdc", "---\ndescription: When asked\n---\n{text}\n"),
    (".cursor/rules/{name}.mdc", "---\nalwaysApply: false\n---\n{text}\n"),
    ("src/.cursor/rules/{name}.mdc", "---\nalwaysApply: true\n---\n{text}\n"),
    (".github/instructions/{name}.instructions.md", '---\napplyTo: "**"\n---\n{text}\n'),
    (".github/instructions/{name}.instructions.md", '---\napplyTo: "src/**"\n---\n{text}\n'),
    (".claude/skills/{name}/SKILL.md", SKILL % ""),
    (".claude/skills/{name}/SKILL.md", SKILL % "disable-model-invocation: true\n"),
    (".gemini/skills/{name}/SKILL.md", SKILL % ""),
    (".codex/skills/{name}/SKILL.md", SKILL % ""),
    (".claude/commands/{name}.md", "{text}\n"),
    (".gemini/commands/{name}.toml", 'prompt = "{text}"\n'),
    ("CLAUDE.md", "@AGENTS.md\n"),
    ("GEMINI.md", "{text}\n"),
]
WIDTH = {None: 0, "manual": 1, "on request": 2, "by path": 2, "always": 3}
MARKS = [f"MARK{number}X" for number in range(4)]
FILES = st.lists(st.tuples(st.sampled_from(KINDS), st.sampled_from("abc"), st.sampled_from(MARKS)), max_size=7)
LINKS = st.sampled_from([None, ("CLAUDE.md", "AGENTS.md"), ("GEMINI.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
EVERYONE = list(PROVIDERS)
NUMBERS = itertools.count()


def some_files(*kinds_and_marks):
    return [(KINDS[kind], "a", MARKS[mark]) for kind, mark in kinds_and_marks]


def team_files(chosen, server_is_off):
    files = {
        path.format(name=name): form.format(name=name, text=_text(path, mark)) for (path, form), name, mark in chosen
    }
    files[".mcp.json"] = json.dumps({"mcpServers": {"db": {"command": "db-server"}}})
    files[".claude/settings.json"] = json.dumps({"disabledMcpjsonServers": ["db"] if server_is_off else []})
    return files


def _text(path, mark):
    """A rule, a skill and a command are different things, even in the same words."""
    return mark + ("skill" if "skills" in path else "command" if "commands" in path else "rule")


def loads(repo):
    """By agent and mark, when each copy reaches it."""
    files, found = Files(Reader(str(repo.root))), {}
    for name, provider in PROVIDERS.items():
        for one in load_of(files, provider):
            marks = [mark + kind for mark in MARKS for kind in ("rule", "skill", "command")]
            for mark in [f"server {one.name}"] if one.kind == "server" else marks:
                copies = 1 if one.kind == "server" else one.text.count(mark)
                found.setdefault((name, mark), []).extend([one.when] * copies)
    return found


def widest(whens):
    return max((WIDTH[when] for when in whens), default=0)


def unasked(whens):
    return len([when for when in whens if when != "manual"])


@settings(max_examples=40, phases=[Phase.explicit, Phase.generate])
@given(FILES, st.booleans(), st.just(EVERYONE) | st.lists(st.sampled_from(EVERYONE), min_size=1, unique=True), LINKS)
@example(some_files((4, 0), (8, 0), (10, 0)), False, EVERYONE, None)  # One text in three scopes.
@example(some_files((0, 1), (1, 1), (2, 0)), False, EVERYONE, None)  # Cursor reads two copies of the block.
@example(some_files((0, 1), (19, 1), (11, 0)), False, EVERYONE, None)  # Copilot reads AGENTS.md twice.
@example(some_files((4, 0)), False, ["copilot"], None)  # Nothing takes the original over.
def test_import_keeps_what_each_agent_is_told(tmp_path, chosen, server_is_off, used, link):
    repo = Repo.create(tmp_path / str(next(NUMBERS)))
    repo.write(files := team_files(chosen, server_is_off))
    if link and link[0] not in files and "@" not in files.get(link[1], "@"):
        repo.link(*link)
    initialise(checkout := find_checkout(str(repo.root)), used)
    repo.commit()
    before = loads(repo)
    import_existing(checkout, dry_run=False)
    repo.commit()
    after = loads(repo)
    theirs = [key for key in before.keys() | after.keys() if key[0] in used and key[1] != "server majordomus"]
    for agent, mark in theirs:
        had, has = before.get((agent, mark), []), after.get((agent, mark), [])
        assert widest(has) >= widest(had), f"{agent} has lost {mark}"
        assert unasked(has) <= unasked(had) or not unasked(had), f"{agent} gets {mark} again"
        assert widest(has) <= max(widest(before.get((other, mark), [])) for other in PROVIDERS), f"{mark} is wider"
    if server_is_off:
        assert all(before.get(key) for key in theirs if key[1] == "server db" and after.get(key))
    snapshot = repo.snapshot()
    import_existing(checkout, dry_run=False)
    assert repo.snapshot() == snapshot
