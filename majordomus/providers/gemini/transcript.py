"""Reading Gemini CLI's transcript. It writes a message again each time that the message grows."""

import json

from majordomus.providers.formats.transcripts import Findings, Line, last_said, recollect
from majordomus.providers.outside import Recollection

_NEEDLES = (b'"type":"user","content":[{"text"', b'"name":"write_todos","args"', b'"name":"ask_user","args"')
_NOT_TYPED = ("<session_context>", "<hook_context>", "<state_snapshot>", "System: ")


def last_words(path: str) -> str:
    return last_said(path, b'"type":"gemini"', _words_in)


def recall(path: str) -> Recollection:
    return recollect(path, _NEEDLES, _read, Findings(_NOT_TYPED), last_words(path))


def _words_in(line: Line) -> str:
    if line["type"] != "gemini":
        return ""
    content = line["content"]
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _read(line: Line, found: Findings) -> None:
    if line["type"] == "user":
        # Where the two differ, `content` also holds attached files, or a command's expansion.
        found.add_request(*(part.get("text", "") for part in line.get("displayContent") or line["content"]))
    for call in line.get("toolCalls", ()):
        if call["name"] == "write_todos":
            found.set_todos((item["status"], item["description"]) for item in call["args"]["todos"])
        elif call["name"] == "ask_user" and call["status"] == "success":
            answers = json.loads(call["result"][0]["functionResponse"]["response"]["output"])["answers"]
            for number, answer in answers.items():
                found.add_answer(call["args"]["questions"][int(number)]["question"], answer)
