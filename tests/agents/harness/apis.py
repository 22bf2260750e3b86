"""The three wire formats. `reply` returns a list to stream, a dict to send whole, or None for a 404."""

import json

from .model import ToolCall


def _user_texts(messages, key):
    texts = []
    for message in messages:
        if message.get("role") == "user":
            content = message[key]
            texts += [content] if isinstance(content, str) else [b["text"] for b in content if "text" in b]
    return texts


class AnthropicMessages:
    def is_main_loop(self, path, body):
        return path == "/v1/messages" and bool(body.get("tools"))

    def user_messages(self, body):
        return _user_texts(body["messages"], "content")

    def reply(self, path, body, step, number):
        if path != "/v1/messages":
            return None
        if isinstance(step, ToolCall):
            block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.name, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
            stop_reason = "tool_use"
        else:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": step}
            stop_reason = "end_turn"
        usage = {"input_tokens": 10, "output_tokens": 10}
        message = {"type": "message", "id": f"msg_{number}", "role": "assistant", "model": body["model"]}
        return [
            {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
            {"type": "message_stop"},
        ]


class OpenAIResponses:
    def is_main_loop(self, path, body):
        # Side requests, such as the one for a title, ask for structured output.
        return path == "/v1/responses" and "format" not in (body.get("text") or {})

    def user_messages(self, body):
        return _user_texts(body["input"], "content")

    def reply(self, path, body, step, number):
        if path != "/v1/responses":
            return None
        if isinstance(step, ToolCall):
            item = {"type": "custom_tool_call", "call_id": f"call_{number}"}
            item |= {"name": step.name, "input": step.arguments}
        else:
            item = {"type": "message", "id": f"msg_{number}", "role": "assistant"}
            item |= {"content": [{"type": "output_text", "text": step}]}
        usage = {"input_tokens": 10, "output_tokens": 10, "total_tokens": 20}
        return [
            {"type": "response.output_item.done", "item": item},
            {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
        ]


class GeminiGenerateContent:
    def is_main_loop(self, path, body):
        return path.endswith(":streamGenerateContent")

    def user_messages(self, body):
        return _user_texts(body["contents"], "parts")

    def reply(self, path, body, step, number):
        if isinstance(step, ToolCall):
            part = {"functionCall": {"name": step.name, "args": step.arguments}}
        else:
            part = {"text": step}
        response = {
            "candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
            "usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 20},
        }
        by_method = {
            "streamGenerateContent": [response],
            "generateContent": response,
            "countTokens": {"totalTokens": 10},
        }
        return by_method.get(path.rpartition(":")[2])
