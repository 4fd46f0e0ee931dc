"""Connecting to a feed's server, through any proxy, and refusing private addresses."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from storysofar.consumers.feeds.settings import Feed, networks_in
from storysofar.consumers.http_exchange import RequestFailed, proxy_for, transport_via

# A host's next address is tried after this many seconds.
CONNECT_SECONDS = 4
# IPv6 addresses that stand for the IPv4 address in their last 32 bits.
_CARRYING_IPV4 = [ip_network(each) for each in ("::ffff:0:0/96", "64:ff9b::/96", "::/96")]


class GuardedTransport(httpx.AsyncBaseTransport):
    """Serves one fetch. It refuses private addresses, except for a trusted feed's first request."""

    def __init__(self, feed: Feed) -> None:
        self._networks, self._next_is_trusted = networks_in(feed.private_networks), feed.trusted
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
        addresses = list(dict.fromkeys(ip_address(each[4][0]) for each in found))
        allowed = [a for a in addresses if is_public(a) or any(a in n for n in self._networks)]
        if not allowed:
            raise RequestFailed(
                "it leads to a private, loopback or link-local address; "
                "to allow that, name the network in the setting private_networks"
            )
        return list(map(str, allowed))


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
    return httpx.Request(request.method, url, headers=request.headers, extensions=extensions)
