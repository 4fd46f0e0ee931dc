"""The `serve` process: its loops, its own token, and the link that signs its user in."""

import logging
import socket
import sys
from functools import partial
from urllib.parse import urlencode

from storysofar import api
from storysofar.consumers.scheduling.loop_runner import Loop
from storysofar.consumers.token_management import new_secret
from storysofar.processes.deployment_settings import DeploymentSettings
from storysofar.processes.server_token import read_or_create_token, token_file
from storysofar.processes.worker_process import start_worker
from storysofar.state.store_protocol import Store
from storysofar.web.server import address_of, listen
from storysofar.web.shared.authentication import Authenticator

_log = logging.getLogger("storysofar")


def run_server(deployment: DeploymentSettings) -> None:
    if deployment.archive:
        api.archive([], deployment.archive)  # Creates it, or says now that it is no archive.
    listener = listen(deployment.host, deployment.port)
    with listener, start_worker("serve", deployment) as worker:
        auth = _authenticator(worker.store, deployment.token, listener)
        schedule = partial(worker.schedule, address_of(listener))
        loops: list[Loop] = [
            lambda: worker.serve(listener, auth),
            schedule,
            worker.watch_stored_feeds,
        ]
        if deployment.kafka:
            loops.append(worker.consume)
        if deployment.feeds:
            loops.append(worker.watch_configured_feeds)
        worker.run(*loops)


def _authenticator(store: Store, token: str | None, listener: socket.socket) -> Authenticator:
    """A server that is given no `token` makes one, and prints a link that signs its user in."""
    if token:
        return Authenticator(store, token)
    try:
        auth = Authenticator(store, read_or_create_token(), token_file())
    except OSError as error:  # as in a container that is read-only
        _log.warning("the server's own token lasts only until it stops", extra={"error": error})
        auth = Authenticator(store, new_secret())
    link = sign_in_link(listener, auth)
    if sys.stderr.isatty():
        print(f"\nOpen this link to sign in:\n\n    {link}\n", file=sys.stderr, flush=True)
    # Others may read a log, so it gets the link only while there is no other way in.
    elif not any(each.role == "admin" and not each.revoked for each in store.tokens.all().values()):
        _log.warning("open this link to sign in", extra={"link": link})
    return auth


def sign_in_link(listener: socket.socket, auth: Authenticator, target: str = "") -> str:
    query = {"code": auth.link_code} | ({"target": target} if target else {})
    return f"{address_of(listener)}/sign-in?{urlencode(query)}"
