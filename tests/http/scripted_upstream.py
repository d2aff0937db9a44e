"""A loopback stand-in for an OpenAI-compatible server, which answers from a script."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = b"data: [DONE]\n\n"
COMMON = {"id": "chatcmpl-1", "created": 1, "model": "scripted-1"}


def event(delta, finish=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish}
    chunk = {**COMMON, "object": "chat.completion.chunk", "choices": [choice]}
    return f"data: {json.dumps(chunk)}\n\n".encode()


def whole(body, status=200):
    def answer(handler):
        data = json.dumps(body).encode()
        handler.send_response(status)
        handler.send_header("Content-Type", "application/json")
        handler.send_header("Content-Length", str(len(data)))
        handler.end_headers()
        handler.wfile.write(data)

    return answer


def says(content, **more):
    message = {"role": "assistant", "content": content, **more}
    choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if more else "stop"}
    return whole({**COMMON, "object": "chat.completion", "choices": [choice]})


def streams(*steps, ends=True):
    """Each step is bytes to send, or a function of the handler."""

    def answer(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "text/event-stream; charset=utf-8")
        handler.send_header("Transfer-Encoding", "chunked")
        handler.end_headers()
        for step in [*steps, b""] if ends else steps:
            if callable(step):
                step(handler)
            else:
                handler.wfile.write(b"%x\r\n%s\r\n" % (len(step), step))

    return answer


def streams_words(*words):
    return streams(*(event({"content": word}) for word in words), event({}, "stop"), DONE)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    timeout = 60

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.close_connection = True
        self.server.requests.append(self)
        self.server.script.pop(0)(self)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class Upstream(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = []
        self.requests = []

    def will(self, *answers):
        self.script += answers

    @property
    def last(self):
        return json.loads(self.requests[-1].body)


@contextmanager
def scripted_upstream():
    with Upstream() as upstream:
        threading.Thread(target=upstream.serve_forever, args=[0.01]).start()
        try:
            yield upstream
        finally:
            upstream.shutdown()
