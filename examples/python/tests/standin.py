"""A simulated model: it draws from prepared answers, some of them wrong. See examples/standin."""

import hashlib
import json
import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ANSWERS = Path(__file__).resolve().parents[2] / "standin" / "answers.json"


def draw(prompt):
    model = json.loads(ANSWERS.read_text(encoding="utf-8"))
    seed = os.environ.get("STANDIN_SEED") or model["seed"]
    attempt = os.environ.get("LLM_E2E_ATTEMPT") or "1"
    for topic in model["topics"]:
        if all(keyword in prompt.lower() for keyword in topic["keywords"]):
            tickets = [answer["text"] for answer in topic["good"] + topic["bad"] for _ in range(answer["weight"])]
            digest = hashlib.sha256(f"{seed}\n{prompt}\n{attempt}".encode()).digest()
            return tickets[int.from_bytes(digest[:4], "big") % len(tickets)]
    return None


class Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = draw(request["messages"][-1]["content"])
        if text is None:
            self.send_error(400, f"{ANSWERS.name} has no topic for this prompt")
            return
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"role": "assistant", "content": text}}]}).encode())

    def log_message(self, *_):
        """Keep requests out of the tests' output."""


@contextmanager
def serve():
    """Run the model on loopback, and yield its base URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Completions) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
