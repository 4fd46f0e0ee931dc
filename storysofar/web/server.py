"""Listening on a port, and serving until the process is asked to stop."""

import logging
import socket
from contextlib import suppress
from functools import partial

import uvicorn

from storysofar.consumers.scheduling.loop_runner import run_together
from storysofar.engine.domain.errors import StorysofarError
from storysofar.web.app import create_app
from storysofar.web.shared.server_context import ServerContext

# Connections allowed beyond the subscribers', so that articles get in when those are at the limit.
OTHER_CONNECTIONS = 1_000
# Requests in progress get this long to finish at shutdown.
GRACE_SECONDS = 10

_log = logging.getLogger("storysofar")


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        raise StorysofarError(f"cannot listen on {host}:{port}: {error.strerror}") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """The URL at which a browser on this machine reaches the listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def serve(context: ServerContext, listener: socket.socket) -> None:
    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return await super().on_tick(counter) or context.stop.is_set()

    _allow_many_connections()
    context.monitor.add_duty("serving")
    config = uvicorn.Config(
        create_app(context),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        limit_concurrency=context.streams.capacity + OTHER_CONNECTIONS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    _log.info("serving", extra={"url": f"{address_of(listener)}/"})
    run_together([partial(Server(config).run, [listener]), context.streams.run], context.stop)


def _allow_many_connections() -> None:
    """Each subscriber is an open file, and the usual soft limit is 1,024 of them."""
    with suppress(ImportError, ValueError):
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
