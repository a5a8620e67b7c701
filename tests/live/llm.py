"""A chat server on loopback that answers as it is told, and remembers what it was sent."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-do-not-show"


def completion(content, finish_reason="stop", refusal=None, usage=(30, 10)):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    body = {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return 200, body


def helpful(request):
    wanted = request["response_format"]["json_schema"]["schema"]["required"]
    return completion(json.dumps({name: f"invented {name}" for name in wanted}))


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        status, body = self.server.answer(request)
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(ConnectionError):  # the client has stopped waiting
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *args):
        pass


@contextmanager
def running(monkeypatch):
    """Named in the environment. Set `.answer`, a function of the request; read `.requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], helpful
        monkeypatch.setenv("MATCHDESK_LLM_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("MATCHDESK_LLM_MODEL", "tiny")
        monkeypatch.setenv("MATCHDESK_LLM_KEY", KEY)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
