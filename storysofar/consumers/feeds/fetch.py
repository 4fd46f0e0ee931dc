"""One conditional request for a feed, within limits of time, size and redirects."""

import json
import threading
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial

import httpx

from storysofar.consumers.feeds.settings import Feed
from storysofar.consumers.http_exchange import HEADERS, RequestFailed, exchange, read_body, refusal
from storysofar.consumers.private_addresses import GuardedTransport
from storysofar.formats.readers.api_errors import api_error_message
from storysofar.formats.url_cleaning import is_web_address

# Room for a thousand long articles in full. The limit applies before and after decompression.
MAX_BODY = 16 * 2**20
# Enough for a feed that has moved, gained https and gone behind a CDN.
MAX_REDIRECTS = 5
# Bytes of an error's body that are searched for the service's own message.
MAX_ERROR_BODY = 16 * 2**10

# The request headers that ask "has it changed?". Bytes, because an ETag need not be ASCII.
Validators = tuple[tuple[bytes, bytes], ...]

_REQUEST_HEADER_FOR = {b"etag": b"If-None-Match", b"last-modified": b"If-Modified-Since"}


@dataclass(frozen=True, slots=True)
class FetchResult:
    body: bytes
    validators: Validators
    address: str  # the URL after redirects, without any password or query


def fetch(feed: Feed, validators: Validators, stop: threading.Event) -> FetchResult | None:
    """The feed's body, or None if it has not changed since `validators` were given."""
    try:
        return exchange(partial(_download, feed, validators), feed.timeout, stop)
    except RequestFailed as failure:
        raise RequestFailed(feed.without_secrets(str(failure)), failure.retry_after) from None


async def _download(feed: Feed, validators: Validators) -> FetchResult | None:
    transport = GuardedTransport(feed.private_networks, trusted=feed.trusted)
    async with httpx.AsyncClient(headers=HEADERS, transport=transport, timeout=None) as client:
        request = client.build_request("GET", feed.url, headers=validators)
        # Left to follow redirects itself, httpx would read the body of each without limit.
        for _ in range(1 + MAX_REDIRECTS):
            async with aclosing(await client.send(request, stream=True)) as response:
                if validators and response.status_code == httpx.codes.NOT_MODIFIED:
                    return None
                if response.next_request is None:
                    return await _result_of(response)
                request = response.next_request
            if not is_web_address(str(request.url)):
                raise RequestFailed(
                    "it redirects to something that is not an http or https address"
                )
    raise RequestFailed(f"it redirects more than {MAX_REDIRECTS} times")


async def _result_of(response: httpx.Response) -> FetchResult:
    if not response.is_success:
        raise refusal(response, await _error_message(response))
    body = await read_body(response, MAX_BODY, "; ask it for fewer items")
    given = {name.lower(): value for name, value in response.headers.raw}
    validators = tuple((ask, given[n]) for n, ask in _REQUEST_HEADER_FOR.items() if given.get(n))
    return FetchResult(body, validators, str(response.url.copy_with(userinfo=b"", query=None)))


async def _error_message(response: httpx.Response) -> str:
    if "json" in response.headers.get("Content-Type", ""):
        with suppress(RequestFailed, httpx.HTTPError, ValueError, RecursionError):
            if message := api_error_message(json.loads(await read_body(response, MAX_ERROR_BODY))):
                return f": {message}"
    return ""
