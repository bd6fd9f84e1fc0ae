"""What a host sees of a command."""

import http.client
import re
import signal
import socket
from contextlib import closing
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def documented_variables():
    settings = (CHECKOUT / "docs/hosting.md").read_text().partition("## Settings")[2].partition("\n## ")[0]
    return set(re.findall(r"^\| `([A-Z_]+)` \|", settings, re.MULTILINE))


class Site:
    """A `serve` that has finished starting."""

    def __init__(self, process, port=None):
        self.process = process
        self.greeting = ""
        while "Ctrl-C" not in self.greeting:
            line = process.stdout.readline()
            assert line, self.greeting
            self.greeting += line
        self.port = port or int(re.search(r"is at http://127.0.0.1:(\d+)/", self.greeting)[1])
        self.host_link = (link := re.search(r"one-time link:\s+https?://[^/]+(\S+)", self.greeting)) and link[1]
        self.demo = self.greeting.partition("demo campaign:")[2]

    def status(self, path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    def text(self, path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().read().decode()

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.stdout.read(), self.process.wait()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def finish(process):
    return process.communicate()[0], process.returncode


def complaint(process):
    output, status = finish(process)
    assert (status, output.count("\n")) == (2, 1), output
    return output
