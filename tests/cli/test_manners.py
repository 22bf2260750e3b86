import os
import re
import subprocess

import pexpect
import pytest

from majordomus.cli.app import root
from majordomus.cli.common import subcommand, subcommands
from majordomus.cli.resolve import problem_with
from majordomus.doctor.command_texts import commands_in
from majordomus.doctor.commands import Judge
from majordomus.layer.reader import Reader
from tests.support import MAJORDOMUS, PROJECT


def test_colour_on_a_terminal_unless_no_color_is_set(repo):
    def on_terminal(**variables):
        return pexpect.run(f"{MAJORDOMUS} check", cwd=repo.root, env=os.environ | variables)

    assert b"\x1b[32mpassed" in on_terminal()
    assert b"\x1b" not in on_terminal(NO_COLOR="1") + repo.run("check").stdout


@pytest.mark.parametrize("arguments", [["--help"], ["context"], ["prompt", "render", "session-start"]])
def test_a_closed_pipe_is_no_error(repo, arguments):
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([MAJORDOMUS, *arguments], cwd=repo.root, stdout=writing, stderr=subprocess.PIPE).stderr == b""


def test_repo_is_global_and_a_usage_error_exits_2(repo, home):
    outside = type(repo)(home)
    assert outside.json("--repo", repo.root, "context") == outside.json("context", "--repo", repo.root)
    assert outside.json("--repo", repo.root, "announce", "x", "--scope", "src")["task"]["scope"] == ["src"]
    repo.run("pears", code=2)


def examples(command):
    yield from (command.epilog or "").split("\n")
    for name in subcommands(command):
        yield from examples(subcommand(command, name))


def test_every_command_in_the_docs_the_help_and_the_messages_resolves():
    pages = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *PROJECT.glob("docs/*.md")]
    named = [command for page in pages for _, command in commands_in(page.read_text())]
    for source in (*PROJECT.glob("majordomus/**/*.py"), *PROJECT.glob("templates/**/*.j2")):
        named += re.findall(r"(?:`|<code>)(majordomus [^`<]*)", source.read_text())
    judge = Judge(Reader(str(PROJECT)), [], lambda words: problem_with(root, words))
    assert {one: found for one in (*named, *examples(root)) if (found := judge.problems(one, declared=False))} == {}
    assert judge.checked > 100


def test_every_link_in_the_docs_leads_somewhere():
    pages = [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]
    links = [page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links and [link for link in links if not link.exists()] == []
