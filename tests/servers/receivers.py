"""What alerts are sent to: a web server that keeps what is posted to it, and a mail server."""

import email
import email.policy
import json
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple

from aiosmtpd.controller import Controller

from tests.servers import free_port
from tests.servers.loopback import LoopbackServer


class Call(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: int | None

    @property
    def alerts(self):
        return json.loads(self.body)["data"]["alerts"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.status(self.path)
        self.server.calls.append(Call(self.path, dict(self.headers), body, status))
        if status:
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in self.server.headers.items():
                    self.send_header(name, value)
                self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(LoopbackServer):
    """`status` gives each path's answer. For None, it hangs up with no answer."""

    def __init__(self):
        super().__init__(Handler)
        self.address = f"127.0.0.1:{self.server_port}"
        self.calls, self.headers, self.status = [], {}, lambda _: 200

    def url(self, path="/hook"):
        return f"http://{self.address}{path}"

    def taken(self, path="/hook"):
        return [call for call in self.calls if call.path == path and call.status == 200]

    def told(self, path="/hook"):
        """Each alert that it has taken: its line's text, or else its kind."""
        alerts = (alert for call in self.taken(path) for alert in call.alerts)
        return [alert["line"]["text"] if alert["line"] else alert["kind"] for alert in alerts]


@contextmanager
def mail_server():
    """Yields an Apprise address, and the list of the mails that arrive."""
    mails, port = [], free_port()

    class Mailbox:
        async def handle_DATA(self, server, session, envelope):
            mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
            return "250 OK"

    server = Controller(Mailbox(), hostname="127.0.0.1", port=port)
    server.start()
    try:
        yield f"mailto://127.0.0.1:{port}?from=live@gazette.example&to=desk@gazette.example", mails
    finally:
        server.stop()
