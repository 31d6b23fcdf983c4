"""A scripted stand-in for a model, in the hosts' wire formats. It keeps what it was sent."""

import json
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TIMEOUT_SECONDS = 300
SUMMARY = "Earlier work went well."
# Every prompt of the user's holds the first, and a subagent's the second.
USER, ERRAND = "Kindly", "Zealously"


@dataclass
class Step:
    """One answer: a call of `tool`, or else `text`. `heard` becomes all the text of the request that it answered.

    It is held back until a request has the words that it `awaits`: hosts connect and compact in the background.
    """

    tool: str = ""
    arguments: dict | str = field(default_factory=dict)
    namespace: str = ""
    text: str = field(default_factory=lambda: f"Done{uuid.uuid4().hex[:6]}")
    tokens: int = 30_000  # the size of the context, as the model reports it
    awaits: str = ""
    heard: str | None = None


class Model:
    """Answers the conversation from `script`, and a subagent from `errand`.

    `asides` are words of the requests that a host makes for itself, for a title or a summary. `pause` is a step that
    does nothing.
    """

    def __init__(self, asides, pause):
        self._asides, self._pause, self._changed = asides, pause, threading.Condition()
        self.script, self.errand = [], []

    def answer(self, request):
        heard = "\n".join(_texts(request))
        steps = self.script if USER in heard or ERRAND not in heard else self.errand
        with self._changed:
            if not request.get("tools") or any(words in heard for words in self._asides) or not steps:
                return Step(text=f"<summary><state_snapshot>{SUMMARY}</state_snapshot></summary>")
            if steps[0].awaits not in heard:
                return self._pause
            step = steps.pop(0)
            step.heard = heard
            self._changed.notify_all()
            if steps is self.script and ERRAND in heard:  # a subagent may be running beside it
                self._changed.wait_for(lambda: not self.errand, TIMEOUT_SECONDS)
            return step

    @contextmanager
    def serving(self, listener):
        server = ThreadingHTTPServer(listener.getsockname(), _Handler, bind_and_activate=False)
        server.socket.close()
        server.socket, server.model = listener, self
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
            server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = self.path.partition("?")[0]
        if path.endswith(":generateContent"):
            return self._send("application/json", json.dumps(_gemini(self.server.model.answer(request))[0]))
        wire = next((wire for ending, wire in _WIRES.items() if path.endswith(ending)), None)
        if wire is None:
            return self.send_error(404)
        events = wire(self.server.model.answer(request))
        return self._send("text/event-stream", "".join(map(_event, events)))

    def do_GET(self):
        self.send_error(404)

    def log_message(self, *arguments):
        pass

    def _send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _event(data):
    if isinstance(data, str):
        return f"data: {data}\n\n"
    return (f"event: {data['type']}\n" if "type" in data else "") + f"data: {json.dumps(data)}\n\n"


def _id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


def _anthropic(step):
    usage = {"input_tokens": step.tokens, "output_tokens": 1}
    message = {"id": _id("msg"), "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.text}
    if step.tool:
        block = {"type": "tool_use", "id": _id("toolu"), "name": step.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.arguments)}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if step.tool else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(step):
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
    call = {"name": step.tool, "call_id": _id("call"), **({"namespace": step.namespace} if step.namespace else {})}
    if isinstance(step.arguments, str):
        item = {"type": "custom_tool_call", **call, "input": step.arguments}
    elif step.tool:
        item = {"type": "function_call", **call, "arguments": json.dumps(step.arguments)}
    usage = {"input_tokens": step.tokens, "output_tokens": 1, "total_tokens": step.tokens + 1}
    response = {"id": _id("resp"), "usage": usage}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def _gemini(step):
    part = {"functionCall": {"name": step.tool, "args": step.arguments}} if step.tool else {"text": step.text}
    usage = {"promptTokenCount": step.tokens, "candidatesTokenCount": 1, "totalTokenCount": step.tokens + 1}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage}]


def _chat(step):
    delta = {"role": "assistant", "content": step.text}
    if step.tool:
        function = {"name": step.tool, "arguments": json.dumps(step.arguments)}
        call = {"index": 0, "id": _id("call"), "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [call]}
    chunk = {"id": _id("chat"), "object": "chat.completion.chunk", "created": 0, "model": "m"}
    finish = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step.tool else "stop"}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 1, "total_tokens": step.tokens + 1}
    return [
        {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {**chunk, "choices": [finish], "usage": usage},
        "[DONE]",
    ]


_WIRES = {
    "/messages": _anthropic,
    "/responses": _responses,
    ":streamGenerateContent": _gemini,
    "/chat/completions": _chat,
}
