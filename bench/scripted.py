"""A language model that follows a script, behind an OpenAI-compatible endpoint on loopback."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from random import Random
from threading import Thread

from driver import Json
from planted import Claim, with_addition


class Script:
    """Proposes the claims given for each turn, and ends every summary with an invention."""

    def __init__(self, messages: list[Json], claims: list[Claim]) -> None:
        said = {m["id"]: (m.get("speaker") or "", m["text"].strip()) for m in messages}
        self.claims: dict[tuple[str, str], list[Claim]] = defaultdict(list)
        for claim in claims:
            self.claims[said[claim.turn]].append(claim)
        self.random = Random(0)
        # Consolidation does not show the model every turn, so these are fewer than `claims`.
        self.proposed: set[Claim] = set()
        self.false_summaries: list[str] = []

    def answer(self, asked: Json) -> Json:
        if "subject" in asked:
            fact = next((each["fact"] for each in asked["facts"]), "It happened.")
            self.false_summaries.append(with_addition(fact, self.random))
            return {"summary": self.false_summaries[-1]}
        claims = self.claims[asked.get("speaker", ""), asked["message"].strip()]
        self.proposed.update(claims)
        return {"facts": [claim.text for claim in claims]}

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the value for the setting `language_model`."""
        answer = self.answer

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                content = json.dumps(answer(json.loads(request["messages"][-1]["content"])))
                choice = {"message": {"content": content}, "finish_reason": "stop"}
                body = json.dumps({"choices": [choice]}).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, format: str, *args: object) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
            try:
                yield f"openai:scripted@http://127.0.0.1:{server.server_port}/v1"
            finally:
                server.shutdown()
