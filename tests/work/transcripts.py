"""Lines of Claude Code's transcript, with its keys in its order."""

import json


def line(entry):
    return json.dumps(entry, separators=(",", ":")) + "\n"


def user(content, **marks):
    return line({"type": "user", "message": {"role": "user", "content": content}, **marks})


def assistant(block, **marks):
    block = {"type": "text", "text": block} if isinstance(block, str) else block
    return line({"message": {"role": "assistant", "content": [block]}, "type": "assistant", **marks})


def call(tool, **given):
    return assistant({"type": "tool_use", "id": "t", "name": tool, "input": given})


def result(text, details=None):
    return user([{"tool_use_id": "t", "type": "tool_result", "content": text}], toolUseResult=details or {})


def queue(operation, text):
    return line({"type": "queue-operation", "operation": operation, "content": text})
