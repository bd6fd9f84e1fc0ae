"""A stand-in for Discord, on loopback."""

import json
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.real_server import PATIENCE

WEBHOOK = f"https://discord.com/api/webhooks/123456789012345678/{'not-a-real-token_' * 4}"


class MockDiscord(ThreadingHTTPServer):
    """Keeps what is posted. It gives the `answers` in turn and then 204, and none at all while `awake` is clear."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Webhook)
        self.posts, self.answers = [], []
        self.called, self.awake = threading.Event(), threading.Event()
        self.awake.set()
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()

    def connect(self):
        return HTTPConnection(*self.server_address, timeout=PATIENCE)


class _Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.server.called.set()
        self.server.awake.wait(PATIENCE)
        status, headers = self.server.answers.pop(0) if self.server.answers else (204, {})
        if status:
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()

    def log_message(self, *_):
        pass
