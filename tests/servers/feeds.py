"""A publisher's web server, whose every path answers as a test tells it to."""

import json
from collections import defaultdict
from contextlib import suppress
from http.server import BaseHTTPRequestHandler

from tests.servers.loopback import LoopbackServer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.path.partition("?")[0]
        self.server.requests[path].append(self.headers)
        with suppress(ConnectionError):  # The poller may hang up.
            self.server.answers.get(path, answer(status=404))(self)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


class FeedServer(LoopbackServer):
    def __init__(self):
        super().__init__(Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.answers, self.requests = {}, defaultdict(list)

    def offer(self, path, respond):
        self.answers[path] = respond
        return f"http://{self.address}{path}"


def answer(body=b"", status=200, **headers):
    """The body, or a list of records as JSON; 304 if the request has this `ETag`."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()

    def respond(handler):
        unchanged = "ETag" in headers and handler.headers["If-None-Match"] == headers["ETag"]
        handler.send_response(304 if unchanged else status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(b"" if unchanged else body)

    return respond


def endless(start, piece=b"x", pause=0.02):
    """An answer that starts with these bytes and never ends."""

    def respond(handler):
        handler.wfile.write(start)
        while not handler.server.closing.wait(pause):
            handler.wfile.write(piece)

    return respond
