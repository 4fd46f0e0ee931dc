"""`/metrics` and `/healthz` for a process that serves nothing else."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from storysofar.consumers.monitoring.process_monitor import ProcessMonitor
from storysofar.engine.domain.errors import StorysofarError

PlainResponse = tuple[HTTPStatus, str, bytes]  # status, content type, body


def metrics_response(monitor: ProcessMonitor) -> PlainResponse:
    return HTTPStatus.OK, CONTENT_TYPE_LATEST, generate_latest(monitor.metrics.registry)


def health_response(monitor: ProcessMonitor) -> PlainResponse:
    problems = monitor.problems()
    status = HTTPStatus.SERVICE_UNAVAILABLE if problems else HTTPStatus.OK
    return status, "text/plain", "".join(f"{line}\n" for line in problems or ["ok"]).encode()


@contextmanager
def serving_health_endpoints(monitor: ProcessMonitor, host: str, port: int) -> Iterator[None]:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_GET(self) -> None:
            respond = {"/metrics": metrics_response, "/healthz": health_response}.get(self.path)
            if respond is None:
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            status, content_type, body = respond(monitor)
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Scrapes are too frequent to log."""

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in host else socket.AF_INET

    try:
        server = Server((host, port), Handler)
    except OSError as error:
        raise StorysofarError(f"cannot listen on {host}:{port}: {error.strerror}") from error
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
