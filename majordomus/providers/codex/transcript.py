"""Reading Codex's transcript."""

import re

from majordomus.providers.formats.transcripts import Findings, Line, last_said, recollect
from majordomus.providers.outside import Recollection

_CALL = "tools.update_plan("
# Messages in the user's role also hold AGENTS.md, skills and hooks' text. These events hold only prompts.
_NEEDLES = (
    b'"item":{"type":"UserMessage"',
    b'"payload":{"type":"user_message"',
    _CALL.encode(),
    b'"name":"update_plan"',
)
_NOT_TYPED = ("<hook_prompt",)
_PLAN_FIELD = re.compile(r"""\b(step|status)["']?\s*:\s*(["'`])((?:\\.|(?!\2)[^\\]){0,2000}+)\2""")
_LONGEST_PLAN = 50_000


def last_words(path: str) -> str:
    return last_said(path, b'"role":"assistant"', _words_in)


def recall(path: str) -> Recollection:
    return recollect(path, _NEEDLES, _read, Findings(_NOT_TYPED), last_words(path))


def _words_in(line: Line) -> str:
    if line["payload"]["role"] != "assistant" or line.get("metadata", {}).get("compaction_output"):
        return ""
    return "\n".join(block["text"] for block in line["payload"]["content"])


def _read(line: Line, found: Findings) -> None:
    payload = line["payload"]
    if payload["type"] == "item_completed" and payload["item"]["type"] == "UserMessage":
        found.add_request(*(block.get("text", "") for block in payload["item"]["content"]))
    elif payload["type"] == "user_message":
        found.add_request(payload["message"])
    elif payload["type"] == "function_call" and payload["name"] == "update_plan":
        _read_plan(payload["arguments"], found)
    elif payload["type"] == "custom_tool_call" and _CALL in payload["input"]:
        _read_plan(payload["input"].rpartition(_CALL)[2], found)


def _read_plan(source: str, found: Findings) -> None:
    """The default model calls its tools from JavaScript, and only that source is kept: it need not be JSON."""
    fields = _PLAN_FIELD.findall(source[:_LONGEST_PLAN])
    states = [value for name, _, value in fields if name == "status"]
    steps = [re.sub(r"""\\(["'`\\])""", r"\1", value) for name, _, value in fields if name == "step"]
    if steps:
        found.set_todos(zip(states, steps, strict=False))
