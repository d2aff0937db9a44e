"""An OpenAI-compatible server on loopback that extracts whatever it is told to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        if len(server.requests) == server.stall_at:
            server.stalled.set()
            server.closing.wait()
            return
        if '"summary"' in json.dumps(request.get("response_format")):
            answer = {"summary": server.summary}
        else:
            answer = {"facts": server.answers.pop(0) if server.answers else []}
        message = {"role": "assistant", "content": json.dumps(answer)}
        body = json.dumps({"choices": [{"finish_reason": "stop", "message": message}]}).encode()
        self.send_response(server.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def scripted_extractor(answers, summary="", status=200, stall_at=None):
    """`answers` has the claims for each turn in order. Request `stall_at` is never answered."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(
            answers=list(answers),
            summary=summary,
            status=status,
            stall_at=stall_at,
            requests=[],
            stalled=threading.Event(),
            closing=threading.Event(),
            url=f"http://127.0.0.1:{server.server_port}/v1",
        )
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
