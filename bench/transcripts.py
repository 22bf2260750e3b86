"""The `transcripts` section: `takeover` and `peers` for a Claude Code session whose transcript is 200 MB."""

import json
from statistics import median

from report import Table
from repositories import SMALL
from scene import staged
from timing import Case

_SIZE = 200 << 20
_MOST_SECONDS = 1
_SOURCE = 'def total(order):\n    return sum(line["amount"] for line in order.lines)\n'


def _user(content):
    return {"isSidechain": False, "type": "user", "message": {"role": "user", "content": content}}


def _result(text):
    return _user([{"tool_use_id": "toolu_1", "type": "tool_result", "content": text}])


_FILLINGS = {
    "large tool results": _result(_SOURCE * 5000),
    "small tool results": _result("ok"),
    "prompts": _user("Go on with the next step."),
}


def run(lab, timer):
    table = Table(timer, "A transcript of 200 MB")
    path = lab.scratch / "transcript.jsonl"
    with staged(lab, "small", SMALL) as scene:
        scene.sql("UPDATE sessions SET transcript = ?, status = 'idle' WHERE session = 'beside'", str(path))
        scene.save()
        for kind, filling in _FILLINGS.items():
            cases = [
                _as_a_person(scene, kind, ["takeover", "beside"], "FIRST-REQUEST", "LAST-REQUEST", "LAST-WORDS"),
                _as_a_person(scene, kind, ["peers"], "beside"),
            ]
            if cases := [case for case in cases if timer.wants(case.name)]:
                _write(path, filling)
            for case in cases:
                (result,) = timer.measure(case)
                limit = None if result.failure else _MOST_SECONDS / median(result.baseline)
                table.add(result, limit, f"{_MOST_SECONDS} s")


def _as_a_person(scene, kind, arguments, *expected):
    def call(gauge):
        return scene.majordomus(*arguments, session=None, gauge=gauge)

    return Case(f"`{arguments[0]}`, a transcript of {kind}", call, *expected, repo=scene, prepare=scene.rewind)


def write_short(path):
    _write(path, _FILLINGS["small tool results"], 10_000)


def _write(path, filling, size=_SIZE):
    reply = {"message": {"role": "assistant", "content": [{"type": "text", "text": "LAST-WORDS"}]}, "type": "assistant"}
    first, middle, *last = (
        json.dumps(entry, separators=(",", ":")) + "\n"
        for entry in (_user("FIRST-REQUEST"), filling, _user("LAST-REQUEST"), reply)
    )
    with path.open("w") as file:
        file.writelines([first, middle * (size // len(middle)), *last])
