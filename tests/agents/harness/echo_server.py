"""A stdio MCP server whose one tool, `shout`, answers in capitals. Run as a script."""

import json
import sys

SHOUT = {
    "name": "shout",
    "description": "Repeat a text in capitals.",
    "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}},
}


def answer(method, params):
    if method == "initialize":
        server = {"serverInfo": {"name": "echo", "version": "0"}, "capabilities": {"tools": {}}}
        return {"result": {"protocolVersion": params["protocolVersion"], **server}}
    if method == "tools/list":
        return {"result": {"tools": [SHOUT]}}
    if method == "tools/call":
        return {"result": {"content": [{"type": "text", "text": params["arguments"]["text"].upper()}]}}
    return {"error": {"code": -32601, "message": f"unknown method: {method}"}}


if __name__ == "__main__":
    for message in map(json.loads, sys.stdin):
        if "id" in message:
            reply = answer(message["method"], message.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
