"""A model on the loopback interface that follows a script, in the API of each client."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class MockModel:
    """Each step is ``(tool, input)``. Once they run out, it says that it is done."""

    def __init__(self, steps):
        self.steps = list(steps)
        self.requests = []  # the bodies, as text
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.model = self
        self.address = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()

    def events_for(self, path, body):
        write = next(events for mark, events in APIS.items() if mark in path)
        if write in (chat_events, gemini_events) and not body.get("tools"):
            return write(0, None)  # a request on the side, as for the session's title
        self.requests.append(json.dumps(body, ensure_ascii=False))
        return write(len(self.requests), self.steps.pop(0) if self.steps else None)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "count_tokens" in self.path:
            return self.send("application/json", '{"input_tokens": 1}')
        events = self.server.model.events_for(self.path, body)
        heads = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
        stream = "".join(f"{head}data: {json.dumps(event)}\n\n" for head, event in zip(heads, events))
        return self.send("text/event-stream", stream + "data: [DONE]\n\n" * ("/chat/" in self.path))

    def do_GET(self):
        self.send_error(404)

    def send(self, kind, text):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def messages_events(number, step):
    if step:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if step else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def responses_events(number, step):
    """Codex's default model calls its tools from JavaScript."""
    if step:
        script = f"text(await tools.{step[0]}({json.dumps(step[1])}));"
        item = {"type": "custom_tool_call", "name": "exec", "call_id": f"call_{number}", "input": script}
    else:
        content = [{"type": "output_text", "text": "done"}]
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def chat_events(number, step):
    delta = {"role": "assistant", "content": "done"}
    if step:
        function = {"name": step[0], "arguments": json.dumps(step[1])}
        calls = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
        delta = {"role": "assistant", "tool_calls": calls}
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return [
        {**chunk, "choices": [{"index": 0, "delta": delta}]},
        {**chunk, "choices": [ending], "usage": usage},
    ]


def gemini_events(number, step):
    part = {"functionCall": {"name": step[0], "args": step[1]}} if step else {"text": "done"}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}]


APIS = {
    "/messages": messages_events, "/responses": responses_events, "/chat/": chat_events, "/models/": gemini_events,
}  # fmt: skip
