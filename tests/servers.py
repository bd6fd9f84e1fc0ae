"""Servers that a test runs for itself, on loopback: the site as a host runs it, and a stand-in for Discord."""

import json
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from jedi.serving import web
from jedi.serving.listening import listen

PATIENCE = 20  # seconds; only so that a failure doesn't hang
WEBHOOK = f"https://discord.com/api/webhooks/123456789012345678/{'not-a-real-token_' * 4}"


class RealServer:
    """uvicorn with its streams, on the test database."""

    def __init__(self):
        self.port = 0
        self.start()

    def start(self):
        listener = listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self._web = web.build()
        self._thread = threading.Thread(target=self._web.run, args=([listener],))
        self._thread.start()

    def stop(self):
        self._web.should_exit = True
        self._thread.join(PATIENCE)
        assert not self._thread.is_alive()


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
