"""The site as a host runs it, in a thread of the test's own process."""

import threading

from jedi.hosting.serving import web
from jedi.hosting.serving.listening import listen

PATIENCE = 20  # seconds; only so that a failure doesn't hang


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
