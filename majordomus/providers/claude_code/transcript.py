"""Reading Claude Code's transcript."""

import re
from typing import Any

from majordomus.providers.formats.transcripts import Findings, Line, last_said, recollect
from majordomus.providers.outside import Recollection

_NEEDLES = (
    b'"type":"user","message":{"role":"user","content":"',
    b'"type":"user","message":{"role":"user","content":[{"type":"',  # A tool's result begins with its id instead.
    b'"type":"queue',
    b'","name":"T',  # TodoWrite and TaskUpdate.
    b'"toolUseResult":{"task":{',
    b'"toolUseResult":{"questions":',
)
_NOT_TYPED = (
    "<system-reminder>",
    "<task-notification>",
    "<local-command-",
    "<bash-",
    "<ide_",
    "[Request interrupted",
    "<command-name>",  # A built-in command, such as `/compact`.
)
_COMMAND = re.compile(r"<command-(?:name|args)>(.*?)</command-", re.DOTALL)


def last_words(path: str) -> str:
    return last_said(path, b'"assistant"', _words_in)


def recall(path: str) -> Recollection:
    return recollect(path, _NEEDLES, _read, Findings(_NOT_TYPED), last_words(path))


def _words_in(line: Line) -> str:
    is_made_up = line.get("isApiErrorMessage") or line["message"].get("model") == "<synthetic>"
    if line["type"] != "assistant" or line.get("isSidechain") or is_made_up:
        return ""
    return "\n".join(_texts(line["message"]["content"]))


def _read(line: Line, found: Findings) -> None:
    if any(map(line.get, ("isSidechain", "isMeta", "isCompactSummary"))):
        return
    if line["type"] == "assistant":
        for block in line["message"]["content"]:
            _read_call(block.get("name"), block.get("input"), found)
    elif line["type"] == "queue-operation":
        _read_queue(line, found)
    elif line["type"] == "attachment":
        if line["attachment"].get("commandMode") == "prompt":
            _read_prompt(line["attachment"], line["attachment"]["prompt"], found)
    elif "toolUseResult" in line:
        _read_result(line["toolUseResult"], found)
    elif line["type"] == "user":
        _read_prompt(line, line["message"]["content"], found)


def _read_prompt(entry: Line, content: Any, found: Findings) -> None:
    if (entry.get("origin") or {}).get("kind", "human") == "human":
        found.add_request(*map(_as_typed, _texts(content)))


def _as_typed(text: str) -> str:
    return " ".join(_COMMAND.findall(text)) if text.startswith("<command-message>") else text


def _read_queue(line: Line, found: Findings) -> None:
    """Track the queued prompts. One that leaves the queue appears again as a prompt, unless it was withdrawn."""
    text = line.get("content", "").strip()
    if line["operation"] == "enqueue":
        found.queued.append(text)
    elif text in found.queued:
        found.queued.remove(text)
    else:
        del found.queued[:1]


def _read_call(tool: str | None, given: Any, found: Findings) -> None:
    if tool == "TodoWrite":
        found.set_todos((item["status"], item["content"]) for item in given["todos"])
    elif tool == "TaskUpdate":
        state, text = found.todos[given["taskId"]]
        found.todos[given["taskId"]] = (given.get("status", state).strip(), given.get("subject", text).strip())
        if given.get("status") == "deleted":
            del found.todos[given["taskId"]]


def _read_result(result: Line, found: Findings) -> None:
    if task := result.get("task"):  # Only TaskCreate's result has the id. TaskGet's has a status too.
        found.todos[task["id"]] = (task.get("status", "pending").strip(), task["subject"].strip())
    for question, answer in result.get("answers", {}).items():
        found.add_answer(question, answer)


def _texts(content: Any) -> list[str]:
    return [content] if isinstance(content, str) else [block["text"] for block in content if block["type"] == "text"]
