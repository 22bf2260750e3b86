import tomllib

import pytest

from majordomus.errors import Refusal
from majordomus.generate.outputs.commands import FORMS
from majordomus.providers.formats.command_syntax import translate
from tests.generate.test_importing_skills import given_back, imported

KINDS = {"a.md": "shared", ".env": "private"}


@pytest.mark.parametrize(
    ("source", "text", "target", "expected"),
    [
        ("claude-code", "!`git status` $ARGUMENTS @a.md. @bob", "gemini", "!{git status} {{args}} @{a.md}. @bob"),
        ("claude-code", "Read @.env for \\$5", "gemini", "Read @.env for $5"),
        ("claude-code", "$0 and $1, @.env", "opencode", "$1 and $2, `@.env`"),
        ("claude-code", "See @a.md $ARGUMENTS", "copilot", "See #file:a.md ${input:arguments}"),
        ("gemini", "!{git log @{u}} @{a.md} {{args}}", "claude-code", "!`git log @{u}` @a.md $ARGUMENTS"),
        ("gemini", "Pay $5, see @a.md", "claude-code", "Pay \\$5, see `@a.md`"),
        ("claude-code", "Fix $1", "gemini", None),
        ("claude-code", "Diff @{upstream}", "gemini", None),
        ("claude-code", "Say {{args}}", "gemini", None),
        ("claude-code", "!`echo }`", "gemini", None),
        ("claude-code", "!`git status`", "opencode", None),
        ("claude-code", "!`git status`", "cursor", None),
        ("gemini", "!{grep {{args}}}", "claude-code", None),
        ("gemini", "Plain !`rm x`", "claude-code", None),
        ("gemini", "Pay $5", "opencode", None),
    ],
)
def test_placeholders_are_translated_and_plain_text_stays_plain(source, text, target, expected):
    arguments = (text, FORMS[source].syntax, FORMS[target].syntax, lambda path: KINDS.get(path, "absent"))
    if expected is None:
        with pytest.raises(Refusal):
            translate(*arguments)
    else:
        assert translate(*arguments) == expected


def holders(repo, name):
    return {provider for provider, form in FORMS.items() if (repo / form.path(name)).exists()}


def test_a_command_goes_only_where_it_means_the_same(bare):
    files = {
        ".claude/commands/status.md": "Sum up !`git status` for $ARGUMENTS\n",
        ".claude/commands/ahead.md": "Compare with @{upstream}\n",
        ".claude/commands/tools.md": "---\nallowed-tools: Bash\n---\nGo\n",
        ".claude/commands/x.md": "One\n",
        ".cursor/commands/x.md": "Another\n",
        ".gemini/commands/plan.toml": 'prompt = "Plan {{args}}"\n',
        ".gemini/commands/find.toml": 'prompt = "See !{grep {{args}} .}"\n',
        ".opencode/commands/look.md": "---\nagent: plan\n---\nLook at !`ls`\n",
    }
    notes = imported(bare, files)
    assert {name: holders(bare, name) for name in ("status", "ahead", "tools", "x", "plan", "find", "look")} == {
        "status": {"claude-code", "gemini"},
        "ahead": FORMS.keys() - {"gemini"},
        "tools": {"claude-code"},
        "x": {"claude-code", "cursor"},
        "plan": FORMS.keys(),
        "find": {"gemini"},
        "look": {"opencode"},
    }
    assert tomllib.loads(bare.read(".gemini/commands/status.toml"))["prompt"] == "Sum up !{git status} for {{args}}\n"
    assert "OpenCode, as it would run !`git status` without asking" in notes[".claude/commands/status.md"]
    assert "Gemini CLI, as it would not take @{upstream}" in notes[".claude/commands/ahead.md"]
    assert "`providers: [claude-code]`" in notes[".claude/commands/tools.md"]
    assert "disable-model-invocation: true" in bare.read(".claude/commands/plan.md")

    bare.write({".ai/repo/prompts/look.md": bare.read(".ai/repo/prompts/look.md") + "MORE\n"})
    bare.run("generate")
    changed = '---\nagent: "plan"\n---\nLook at !`ls`\nMORE\n'
    assert given_back(bare, files | {".opencode/commands/look.md": changed})


def test_an_imported_command_is_not_deleted_by_a_change_that_its_agent_cannot_take(bare):
    imported(bare, {".gemini/commands/plan.toml": 'prompt = "Plan"\n'})
    bare.write({".ai/repo/prompts/plan.md": "Plan $1\n"})
    assert "no form for $1" in bare.refusal("generate")


def test_copilot_alone_still_gets_the_commands_that_its_cli_borrows(bare):
    files = {".claude/commands/a.md": "A\n", ".github/prompts/b.prompt.md": "---\ntools: [search]\n---\nB\n"}
    imported(bare, files, ["copilot"])
    assert holders(bare, "session-start") == holders(bare, "a") == {"claude-code", "copilot"}
    assert holders(bare, "b") == {"copilot"}
