"""Just enough of an SMTP server, on loopback, to take the site's mail."""

import email
import email.policy
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer


class MockMailServer(ThreadingTCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Session)
        self.mails, self.refusing = [], False
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()


class _Session(StreamRequestHandler):
    def handle(self):
        self.say("554 Not today" if self.server.refusing else "220 Ready")
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b"DATA":
                self.say("354 Go on")
                text = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mails.append(email.message_from_bytes(text, policy=email.policy.default))
            self.say("221 Bye" if verb == b"QUIT" else "250 OK")

    def say(self, words):
        self.wfile.write(f"{words}\r\n".encode())
