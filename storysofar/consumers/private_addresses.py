"""The rule that keeps feeds and alerts from private addresses, and a transport that applies it."""

import asyncio
import socket
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from storysofar.consumers.http_exchange import RequestFailed, proxy_for, transport_via
from storysofar.consumers.private_networks import Networks, networks_in

# A host's next address is tried after this many seconds.
CONNECT_SECONDS = 4
# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
_CARRYING_IPV4 = [ip_network(each) for each in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class PrivateAddress(RequestFailed):
    def __init__(self) -> None:
        super().__init__(
            "it leads to a private, loopback or link-local address; "
            "to allow that, name the network in the setting private_networks"
        )


class GuardedTransport(httpx.AsyncBaseTransport):
    """Serves one exchange. It refuses private addresses, except for a `trusted` first request."""

    def __init__(self, private_networks: str, *, trusted: bool) -> None:
        self._networks, self._next_is_trusted = networks_in(private_networks), trusted
        self._open = AsyncExitStack()

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        is_trusted, self._next_is_trusted = self._next_is_trusted, False
        proxy = proxy_for(request.url)
        inner = await self._open.enter_async_context(transport_via(proxy))
        host = request.url.raw_host.decode()
        if proxy and not is_trusted:
            # The proxy connects, and may know names that this machine does not.
            with suppress(socket.gaierror):
                await self._checked_addresses(host)
        if proxy or is_trusted:
            return await inner.handle_async_request(request)
        # Connect to the address that was checked, since a second look-up could give another.
        *others, last = await self._checked_addresses(host)
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await inner.handle_async_request(
                    _aimed_at(request, address, CONNECT_SECONDS)
                )
        return await inner.handle_async_request(_aimed_at(request, last, None))

    async def aclose(self) -> None:
        await self._open.aclose()

    async def _checked_addresses(self, host: str) -> list[str]:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return allowed_addresses((str(each[4][0]) for each in found), self._networks)


def allowed_addresses(addresses: Iterable[str], networks: Networks) -> list[str]:
    """Those that are public or in the `networks`. Raises `PrivateAddress` if there are none."""
    parsed = dict.fromkeys(map(ip_address, addresses))
    allowed = [a for a in parsed if is_public(a) or any(a in each for each in networks)]
    if not allowed:
        raise PrivateAddress
    return list(map(str, allowed))


def check_host(host: str, networks: Networks) -> None:
    """Raise `PrivateAddress` if that is all that the host has. An unknown host passes."""
    with suppress(socket.gaierror, UnicodeError):
        allowed_addresses((str(each[4][0]) for each in socket.getaddrinfo(host, None)), networks)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRYING_IPV4):
            return is_public(IPv4Address(address.packed[-4:]))
        if address.sixtofour or address.is_site_local:
            return bool(address.sixtofour and is_public(address.sixtofour))
    return address.is_global and not (address.is_multicast or address.is_reserved)


def _aimed_at(request: httpx.Request, address: str, seconds: float | None) -> httpx.Request:
    """The request, aimed at an IP address. The Host header and the TLS name stay the URL's."""
    extensions = {"sni_hostname": request.url.raw_host.decode(), "timeout": {"connect": seconds}}
    url = request.url.copy_with(host=address)
    return httpx.Request(
        request.method, url, headers=request.headers, stream=request.stream, extensions=extensions
    )
