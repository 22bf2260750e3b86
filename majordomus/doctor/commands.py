"""Does every named command resolve? Nothing is run to find out."""

import fnmatch
import functools
import os
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from majordomus.doctor.command_texts import agent_texts, commands_in
from majordomus.errors import suggestion
from majordomus.generate.project_commands import just_recipes, make_targets, npm_scripts
from majordomus.generate.project_files import is_inside
from majordomus.generate.project_tasks import mise_tasks, taskfile_tasks
from majordomus.layer.contents import Layer
from majordomus.layer.paths import POLICY
from majordomus.layer.reader import Reader
from majordomus.text import count, one_line, path_text
from majordomus.views.findings import failed, passed, warning
from majordomus.views.json_types import Finding

# Given the words after `majordomus`, it says what is wrong with them, or None.
Resolver = Callable[[list[str]], str | None]

PLACEHOLDER = re.compile(r"[$<>{}\[\]*…`]|\.\.\.|^[A-Z_-]+$")
_LONGEST_COMMAND = 2000  # Past this it is a script, which only running it could judge.
_INTERPRETERS = ("bash", "sh", "zsh", "python", "python3", "node", "ruby", "perl")
_BUILT_IN = re.compile(
    r"[.:\[{}!]+|alias|cd|command|echo|eval|exit|export|false|printf|set|source|test|trap|true|umask|unset|wait"
)
_COMPOUND = re.compile(r"(?:^|[;&|]\s*)(?:for|while|until|if|case)\b|\$\(|`|<<")
# Not having one of these installed is a gap in this machine, not a mistake in the policy.
_WELL_KNOWN = re.compile(
    r"make|just|mise|task|npm|npx|pnpm|yarn|bunx?|deno|node|cargo|go|python3?|uvx?|poetry|pdm|hatch|tox|nox|pytest|ruff|"
    r"mypy|black|mvn|gradle|dotnet|bundle|rake|mix|swift|cmake|ctest|bazel|docker|composer|shellcheck|pre-commit"
)


@dataclass(frozen=True)
class Problem:
    cause: str
    is_personal: bool = False
    folder: str = ""  # Where it was looked for, if the same words in another folder would be another cause.


def named_commands(reader: Reader, layer: Layer, resolve: Resolver) -> Iterator[Finding]:
    policy_file = reader.shown(POLICY)
    declared = [(f"{policy_file}: commands.{name}", command) for name, command in layer.policy.commands.items()]
    declared += [(f"{rule.file}: check", rule.header.check) for rule in layer.rules if rule.header.check]
    judge = Judge(reader, layer.policy.env.path, resolve)
    results = [(place, command, judge.problems(command, declared=True), failed) for place, command in declared]
    for text in agent_texts(reader, layer):
        for line, command in commands_in(text.text):
            if not text.is_ours or command.startswith("majordomus "):
                problems = judge.problems(command, declared=False, folder=text.folder)
                place = f"{path_text(text.file)}:{text.first_line + line}"
                results.append((place, command, problems, failed if text.is_ours else warning))
    by_cause: dict[Problem, list[Finding]] = {}
    for place, command, problems, report in results:
        for problem in dict.fromkeys(problems):
            message = f"{place}: `{one_line(command, 80)}`: {problem.cause}"
            by_cause.setdefault(problem, []).append((warning if problem.is_personal else report)("commands", message))
    yield from map(_as_one, by_cause.values())
    if not by_cause:
        yield passed("commands", f"{count(judge.checked, 'named command')} resolve")


def _as_one(findings: list[Finding]) -> Finding:
    gravest = min(findings, key=lambda finding: finding["status"] != "failed")
    others = f" (and in {count(len(findings) - 1, 'other place')})" if findings[1:] else ""
    return {**gravest, "message": gravest["message"] + others}


class Judge:
    def __init__(self, reader: Reader, extra_path: list[str], resolve: Resolver) -> None:
        self._reader, self._resolve = reader, resolve
        self._make_targets = functools.cache(functools.partial(make_targets, reader))
        self._just_recipes = functools.cache(functools.partial(just_recipes, reader))
        self._mise_tasks = functools.cache(functools.partial(mise_tasks, reader))
        self._taskfile_tasks = functools.cache(functools.partial(taskfile_tasks, reader))
        self._npm_scripts = functools.cache(functools.partial(npm_scripts, reader))
        folders = [os.path.join(reader.root, folder) for folder in (*extra_path, ".venv/bin", "node_modules/.bin")]
        self._path = os.pathsep.join([*folders, os.environ.get("PATH", "")])
        self.checked = 0

    def problems(self, line: str, *, declared: bool, folder: str = "") -> list[Problem]:
        """Text that is not `declared` may be any code at all, so only the runners that we know are judged."""
        found, folder = [], os.path.join(self._reader.root, folder)
        for program, *words in _simple_commands(line):
            if program == "cd" and words:
                if not is_inside(self._reader, os.path.join(folder, words[0])):
                    break
                if not os.path.isdir(folder := os.path.join(folder, words[0])):
                    missing = declared and not PLACEHOLDER.search(words[0]) and not words[0].startswith("~")
                    return [Problem(f"there is no folder {words[0]}; mend the command")] if missing else []
            elif problem := self._problem(folder, program, words, declared and not _COMPOUND.search(line)):
                found.append(problem)
        return found

    def _problem(self, folder: str, program: str, words: list[str], declared: bool) -> Problem | None:
        if program == "majordomus" or program.endswith("/majordomus"):
            self.checked += 1
            return Problem(cause) if (cause := self._resolve(words)) else None
        if cause := self._missing_target(folder, program, words, declared):
            return Problem(cause, folder=os.path.normpath(folder))
        if declared or program in ("make", "just", "mise", "task", "npm"):
            self.checked += 1
        if not declared or _BUILT_IN.fullmatch(program) or PLACEHOLDER.search(program):
            return None
        if "/" in program:
            path = os.path.join(folder, os.path.expanduser(program))
            installed_here = program.startswith(("/", "~")) or "venv/" in program or "node_modules/" in program
            cause = "is not executable; run `chmod +x`" if os.path.isfile(path) else "does not exist; mend the command"
            return None if shutil.which(path) else Problem(f"{program} {cause}", installed_here)
        if shutil.which(program, path=self._path):
            return None
        return Problem(
            f"{program} is not on PATH; install it, or mend the command", bool(_WELL_KNOWN.fullmatch(program))
        )

    def _missing_target(self, folder: str, program: str, words: list[str], declared: bool) -> str | None:
        wanted: list[str]
        if program == "make":
            options = {key: words[index + 1] for index, key in enumerate(words[:-1]) if key in ("-C", "-f", "-j")}
            if any(word.startswith(("--dir", "--file", "-C", "-f")) and word not in options for word in words):
                return None
            known = self._make_targets(os.path.join(folder, options.get("-C", "")), options.get("-f", ""))
            values = {value for key, value in options.items() if key != "-j" or value.isdigit()}
            wanted = [word for word in words if word not in values and word[:1] != "-" and "=" not in word]
            kind = "make target"
        elif program == "just" and not any(word.startswith("-") for word in words[:1]):
            wanted = [word for word in words if "=" not in word][:1]
            known, kind = self._just_recipes(folder), "just recipe"
        elif program == "mise" and words[:1] in (["run"], ["r"]) and words[1:] and words[1][:1] not in "-/:":
            known, wanted, kind = self._mise_tasks(folder), words[1:2], "mise task"
        elif program == "task" and not any(word.startswith("-") for word in words):
            wanted = [word for word in words if "=" not in word]
            known, kind = self._taskfile_tasks(folder), "Taskfile task"
        elif program in ("npm", "pnpm", "yarn", "bun") and (script := _script(program, words)):
            known, wanted, kind = self._npm_scripts(folder), [script], "package.json script"
        else:
            is_script = (
                program in _INTERPRETERS and words and re.fullmatch(r"[\w./-]+\.(sh|bash|py|[cm]?js|rb|pl)", words[0])
            )
            if is_script and (declared or "/" in words[0]) and not os.path.exists(os.path.join(folder, words[0])):
                return f"{words[0]} does not exist; mend the command"
            return None
        if known is None:
            return f"there is no file here that defines a {kind}; mend the command" if declared else None
        for name in wanted:
            exists = program == "make" and os.path.exists(os.path.join(folder, name))
            if not (exists or PLACEHOLDER.search(name) or any(fnmatch.fnmatchcase(name, one) for one in known)):
                return f"there is no {kind} '{name}'; {suggestion(name, (one for one in known if one[0] != '.'))}"
        return None


def _simple_commands(line: str) -> Iterator[list[str]]:
    if len(line) > _LONGEST_COMMAND:
        return
    # A placeholder such as <name> or {{ name }} must stay one word.
    lexer = shlex.shlex(
        re.sub(r"<[\w -]+>|\{\{.*?\}\}", "$_", line).replace("\n", " ; "), posix=True, punctuation_chars=True
    )
    lexer.whitespace_split = True
    try:
        tokens = [*lexer, ";"]
    except ValueError:
        return
    words: list[str] = []
    redirected = False
    for token in tokens:
        if token and not token.strip(";&|()"):
            if words:
                yield words
            words, redirected = [], False
        elif token and not token.strip("<>&"):
            redirected, words = True, words[:-1] if words and words[-1].isdigit() else words
        elif not redirected and (words or not re.fullmatch(r"\w+=.*|env|exec|time|sudo", token)):
            words.append(token)


def _script(program: str, words: list[str]) -> str | None:
    own = words[: words.index("--")] if "--" in words else words
    if any(word.startswith(("-w", "-r", "-F", "--workspace", "--prefix", "--filter", "--if-present")) for word in own):
        return None
    named = [word for word in own if not word.startswith("-")]
    if named[:1] in (["run"], ["run-script"]) and named[1:]:
        return None if program == "bun" and "." in named[1] else named[1]
    return named[0] if named[:1] in (["test"], ["build"], ["lint"]) and program != "bun" else None
