import pytest
from hypothesis import given
from hypothesis import strategies as st

from majordomus.errors import Refusal
from majordomus.layer.front_matter import Page
from majordomus.providers.formats.markdown import header_lines, markdown

FILE = ".ai/repo/prompts/p.md"


def test_the_documented_values(repo):
    repo.policy("project: {name: shop, summary: Sells.}", "commands: {update: make up}")
    repo.commit()
    repo.session("one").announce("Two\nlines", "src")
    repo.write({"src/app.py": "two", ".ai/repo/parts/tail.txt": "on {{ git.branch }}"})
    repo.write(
        {
            FILE: "\ufeff---\r\ndescription: Use when: x\r\n---\r\n{{ project.name }} {{ project.summary }} "
            "{{ commands.update }} {{ git.changed[0] }} {{ git.dirty }} {{ peers[0].intent }} {{ task }}"
            "{% include 'parts/tail.txt' %}"
        }
    )
    assert repo.run("prompt", "render", "p").out == 'shop Sells. make up src/app.py True "Two lines" on main\n'
    assert repo.json("prompt", "list")["prompts"][0] == {"name": "p", "file": FILE, "description": "Use when: x"}


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("---\na: b\n---\nfine\n{{ nope }}", "p.md:5: 'nope' is undefined"),
        ("{{ project.nope }}", "p.md:1: 'nope' is undefined"),
        ("\n{% if %}", "p.md:2: "),
        ("{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}", "does not end"),
        ("{{ 9 ** (9 ** 9) }}", "does not end"),
        ("{% for a in range(99999) %}{{ 'x' * 99 }}{% endfor %}", "more than the limit"),
        ("{{ 'x' * 10 ** 10 }}", "grows without bound"),
        ("{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}", "p.md"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "grows without bound"),
        ("{% include '../../src/app.py' %}", "leads outside .ai/"),
        ("{% include '/etc/passwd' %}", "no file .ai/repo/"),
        ("{{ ''.__class__.__mro__ }}", "unsafe"),
        ("{{ lipsum.__globals__.os.environ }}", "unsafe"),
    ],
)
def test_a_bad_template_is_refused(repo, template, message):
    repo.write({FILE: template})
    assert message in repo.refusal("prompt", "render", "p")


def test_a_link_out_of_the_layer_is_not_read(repo):
    (repo / FILE).symlink_to("../../../src/app.py")
    assert "leads outside .ai/" in repo.refusal("prompt", "render", "p")


@pytest.mark.parametrize(
    ("template", "summary", "expected"),
    [
        ("{{ project.summary }}", "/clear", "\\/clear"),
        ("!rm -rf x", "", "\\!rm -rf x"),
        ("/review {{ project.summary }} @mine.md", "@.env !`id`", "/review \\@.env !\\`id` @mine.md"),
    ],
)
def test_a_value_never_acts_as_a_file_or_a_command(repo, template, summary, expected):
    repo.policy(f"project: {{summary: '{summary}'}}")
    repo.write({FILE: template})
    assert repo.run("prompt", "render", "p").out == expected + "\n"


def test_the_render_is_empty_where_the_wrapper_is_off(repo):
    repo.policy("providers: {claude-code: {wrapper: false}, codex: {}}")
    rendered = {
        name: bool(repo.run("prompt", "render", "session-start", env={"MAJORDOMUS_PROVIDER": name}).out)
        for name in ("claude-code", "codex", "gemini")
    }
    assert rendered == {"claude-code": False, "codex": True, "gemini": False}


@given(st.text(min_size=1, max_size=12) | st.text("a :#'\"-*[{", min_size=1, max_size=8))
def test_front_matter_that_we_write_reads_back(description):
    page = Page(markdown(header_lines({"description": description}), "", "body"), "f")
    assert (page.header().as_type(dict[str, str]), page.body) == ({"description": description}, "body\n")


@given(
    st.lists(st.sampled_from(["---", "paths:", "paths: *.a, {b,c}", " - *x", "a: [", "title: `a`: b", "", "&a", "\t"]))
)
def test_any_front_matter_is_read_or_refused(lines):
    text = "\n".join(lines)
    try:
        page = Page(text, "f")
        assert text.endswith(page.body)
        page.header()
    except Refusal as refusal:
        assert str(refusal).startswith("f:")
