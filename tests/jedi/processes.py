"""What a host sees of a command."""

import http.client
import re
import signal
from contextlib import closing


class Site:
    """A `serve` that has finished starting."""

    def __init__(self, process):
        self.process = process
        self.greeting = ""
        while "Ctrl-C" not in self.greeting:
            line = process.stdout.readline()
            assert line, self.greeting
            self.greeting += line
        self.port = int(re.search(r"is at http://127.0.0.1:(\d+)/", self.greeting)[1])
        self.host_link = (link := re.search(r"one-time link:\s+http://[^/]+(\S+)", self.greeting)) and link[1]
        self.demo = self.greeting.partition("demo campaign:")[2]

    def status(self, path, **headers):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.stdout.read(), self.process.wait()


def finish(process):
    return process.communicate()[0], process.returncode


def complaint(process):
    output, status = finish(process)
    assert (status, output.count("\n")) == (2, 1), output
    return output
