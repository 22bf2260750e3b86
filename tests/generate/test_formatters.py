import subprocess

import pytest

from majordomus.generate.digests import meaning_digest
from majordomus.providers.registry import PROVIDERS
from tests.support import PROJECT, needs, unavailable

PRETTIER = PROJECT / "test/node_modules/prettier/bin/prettier.cjs"
TEXT = """Style
=====
* Use *short* names, __never__ snake_case, in src/*.ts and lib/*.js
    * and 2 * 3 in `*.sql`
+ See [the guide](docs/guide.md 'Guide')

1) one
1) two

***

a|b
-|:-:
`x`|WORDS

```js
const a = {'b':"c", d: x => x}
```

~~~python
if a:
    b()
~~~
"""
GLOBS = ", ".join(f"'packages/number-{number}/**/*.ts'" for number in range(4))
LAYER = {
    ".ai/repo/rules/always.md": TEXT,
    ".ai/repo/rules/scoped.md": f"---\ndescription: 'Say \"it''s\": so'\npaths: [{GLOBS}]\n---\n{TEXT}",
    ".ai/repo/prompts/fix.md": f"---\ndescription: Fix\nargument-hint: '[issue]'\n---\n{TEXT}",
    ".ai/repo/skills/ship/SKILL.md": f'---\nname: ship\ndescription: "Ship"\n---\n{TEXT}',
    ".ai/repo/skills/ship/run.js": "const a = {'b':\"it's\"}\nfor (const c of [1,2]) {\n    [c].map(x=>x+'d')\n}\n",
    ".ai/repo/skills/ship/data.json": '{"a":[1,\n2]}',
    ".ai/repo/skills/ship/data.yaml": "a:\n    b: 'c'\nd:\n- \"e\"\n",
    ".claude/rules/own.md": f"---\npaths: ['*.py']\n---\nOwn\n\n{TEXT}",
}


def prettier(repo, *arguments):
    if not PRETTIER.exists():
        unavailable("prettier")
    command = [needs("node"), PRETTIER, "--write", "--log-level=warn", *arguments]
    subprocess.run(command, cwd=repo.root, check=True)


@pytest.mark.parametrize(
    ("options", "paths"),
    [([], ["."]), (["--single-quote"], ["."]), (["--single-quote"], [".", "!.ai/**"]), ([], [".ai"])],
    ids=["all", "all-single-quotes", "outputs", "layer"],
)
def test_prettier_is_no_hand_edit(bare, options, paths):
    bare.run("init", *(f"--provider={name}" for name in PROVIDERS))
    bare.write(LAYER)
    bare.run("import")
    bare.commit()
    unformatted = bare.snapshot()
    prettier(bare, *options, *paths)
    formatted = bare.snapshot()
    assert formatted != unformatted
    clone = bare.clone()
    clone.write(formatted)
    if "!.ai/**" in paths:
        bare.run("generate", "--check")
        clone.commit()
        for path in (".ai/repo/rules/always.md", ".ai/repo/rules/own.md", ".ai/repo/skills/ship/run.js"):
            clone.write({path: clone.read(path) + "\nmore\n"})
    for repo in (bare, clone):
        repo.run("generate")
    if paths == ["."]:  # The two come to rest.
        prettier(bare, *options, *paths)
        bare.run("generate", "--check")
    clone.write({".claude/rules/scoped.md": clone.read(".claude/rules/scoped.md").replace("WORDS", "OTHER")})
    assert "scoped.md: edited by hand" in clone.run("generate", code=1).err


@pytest.mark.parametrize(
    ("path", "one", "other"),
    [
        ("a.md", "Use `a_b`", "Use `a*b`"),
        ("a.md", '---\npaths: "a/*"\n---\nx', '---\npaths: "a/_"\n---\nx'),
        ("a.md", "```sh\necho '$A'\n```", '```sh\necho "$A"\n```'),
        ("a.md", "- a\n- b", "- a\n  - b"),
        ("a.js", "(a + b) * c", "a + b * c"),
        ("a.js", "f('a b')", "f('ab')"),
        ("a.js", "// a\nb()", "// a b()"),
        ("a.yaml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"),
    ],
)
def test_a_change_of_meaning_is_not_taken_for_style(path, one, other):
    assert meaning_digest(path, one.encode()) != meaning_digest(path, other.encode())
