"""A model server on loopback that records requests and answers from a script."""

import collections
import contextlib
import itertools
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FINAL_ANSWER = "SCRIPT-FINISHED"
PAUSE = object()


@dataclass
class ToolCall:
    name: str
    arguments: object


@dataclass
class Failure:
    """An HTTP error. It stays at the head of the script, since agents try again; `abandon_script` ends it."""

    status: int
    body: dict
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    body: dict = field(repr=False)
    user_messages: list

    @property
    def text(self):
        return "\n".join(_strings(self.body))


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _strings(child)


class FakeModel(ThreadingHTTPServer):
    """Each main-loop request takes one step: a ToolCall, or a text that ends the turn.

    Once the script is used up, `reader` chooses each step from the request.
    """

    def __init__(self, api):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.api = api
        self.requests = []
        self.steps = collections.deque()
        self.reader = lambda request: FINAL_ANSWER
        self.paused = False
        self._changed = threading.Condition()
        self._script_number = 0
        self._reply_numbers = itertools.count(1)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def answer(self, path, body):
        step = FINAL_ANSWER
        if self.api.is_main_loop(path, body):
            step = self._take_step(Request(body, self.api.user_messages(body)))
        return step if isinstance(step, Failure) else self.api.reply(path, body, step, next(self._reply_numbers))

    def _take_step(self, request):
        with self._changed:
            self.requests.append(request)
            script_number = self._script_number
            while self.steps and script_number == self._script_number:
                step = self.steps.popleft()
                if isinstance(step, Failure):
                    self.steps.appendleft(step)
                if step is not PAUSE:
                    return step
                self.paused = True
                self._changed.wait()
            return self.reader(request)

    def resume(self):
        with self._changed:
            self.paused = False
            self._changed.notify_all()

    def abandon_script(self):
        """Release a paused request without letting it take a step meant for the next run."""
        with self._changed:
            self.steps.clear()
            self._script_number += 1
            self.resume()

    def close(self):
        self.abandon_script()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def handle(self):
        with contextlib.suppress(ConnectionError):  # an agent may be killed in mid-request
            super().handle()

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.answer(self.path.partition("?")[0], body)
        if reply is None:
            self.send_error(404)
        elif isinstance(reply, Failure):
            self._send("application/json", json.dumps(reply.body), reply.status, reply.headers)
        elif isinstance(reply, list):
            self._send("text/event-stream", "".join(map(_server_sent_event, reply)))
        else:
            self._send("application/json", json.dumps(reply))

    def do_GET(self):
        self.send_error(404)

    def _send(self, content_type, text, status=200, headers=()):
        content = text.encode()
        self.send_response(status)
        for name, value in dict(headers).items():
            self.send_header(name, value)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def _server_sent_event(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
