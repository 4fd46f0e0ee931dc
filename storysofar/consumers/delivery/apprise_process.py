"""The process that makes one call to Apprise. It reads a request as JSON, and prints the outcome.

Apprise's services connect in many ways, so the rule on private addresses is applied beneath them
all, by an audit hook, to each address that is really connected to.
"""

import json
import re
import socket
import sys
import time
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies

from storysofar.consumers.private_addresses import PrivateAddress, check_host
from storysofar.consumers.private_networks import networks_in

# The host that a proxy is asked to connect to.
_THROUGH_PROXY = re.compile(rb"(?:CONNECT |[A-Z]+ http://)([^\s/]+)")
# How Apprise reaches this machine's own log and desktop.
_LOCAL_EVENTS = "syslog.openlog", "syslog.syslog", "subprocess.Popen"


class PrivateAddressGuard:
    def __init__(self, private_networks: str) -> None:
        self._networks, self.has_refused = networks_in(private_networks), False
        proxies = (url for scheme, url in getproxies().items() if scheme != "no")
        self._proxies = {address for url in proxies for address in _addresses_of(url)}

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        try:
            self._check(event, arguments)
        except PrivateAddress:
            self.has_refused = True
            raise PermissionError from None  # So that a host's next address is tried.

    def _check(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _LOCAL_EVENTS:
            raise PrivateAddress
        if event in ("socket.connect", "socket.sendto"):
            if not isinstance(address := arguments[1], tuple):
                raise PrivateAddress
            if address[:2] not in self._proxies:
                check_host(address[0], self._networks)
        is_request = event == "http.client.send" and isinstance(arguments[1], bytes)
        if is_request and (target := _THROUGH_PROXY.match(arguments[1])):
            check_host(urlsplit(f"//{target[1].decode()}").hostname or "", self._networks)


def _addresses_of(proxy: str) -> list[tuple[Any, ...]]:
    try:
        parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return [each[4][:2] for each in socket.getaddrinfo(parts.hostname, port)]
    except (OSError, ValueError):
        return []


def send(url: str, title: str, body: str, private_networks: str | None) -> dict[str, object]:
    """With no `private_networks`, the address is an operator's and may be private."""
    import apprise

    apprise_with = apprise.Apprise(url, asset=apprise.AppriseAsset(http_redirects=False))
    guard, started = PrivateAddressGuard(private_networks or ""), time.monotonic()
    if private_networks is not None:
        sys.addaudithook(guard)
    result = apprise_with.notify(body, title, body_format=apprise.NotifyFormat.TEXT)
    logged = " ".join(entry.message for entry in result.logs())
    # Apprise does not say how it failed, so one that took as long as its timeout is in doubt.
    patience = min(service.socket_read_timeout for service in apprise_with.find())
    return {
        "sent": bool(result),
        "reason": str(PrivateAddress()) if guard.has_refused else logged,
        "may_have_arrived": time.monotonic() - started >= patience,
    }


if __name__ == "__main__":
    print(json.dumps(send(**json.load(sys.stdin))))
