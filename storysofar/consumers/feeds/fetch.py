"""One conditional request for a feed, within limits of time, size and redirects."""

import asyncio
import gzip
import io
import json
import threading
import time
import zlib
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version

import httpx
from socksio import SOCKSError

from storysofar.consumers.feeds.guarded_transport import FeedFailed, GuardedTransport
from storysofar.consumers.feeds.settings import Feed, is_web_address
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.formats.readers.api_errors import api_error_message

# Room for a thousand long articles in full. The limit applies before and after decompression.
MAX_BODY = 16 * 2**20
# Enough for a feed that has moved, gained https and gone behind a CDN.
MAX_REDIRECTS = 5
# Bytes of an error's body that are searched for the service's own message.
MAX_ERROR_BODY = 16 * 2**10
# A mistaken Retry-After must not silence a feed for good.
MAX_RETRY_AFTER = 24 * 60 * 60
# How soon a fetch under way notices that the process is stopping.
STOP_CHECK_SECONDS = 0.1

# The request headers that ask "has it changed?". Bytes, because an ETag need not be ASCII.
Validators = tuple[tuple[bytes, bytes], ...]

_REQUEST_HEADER_FOR = {b"etag": b"If-None-Match", b"last-modified": b"If-Modified-Since"}
_HEADERS = {"User-Agent": f"storysofar/{version('storysofar')}", "Accept-Encoding": "gzip"}


@dataclass(frozen=True, slots=True)
class FetchResult:
    body: bytes
    validators: Validators
    address: str  # the URL after redirects, without any password or query


def fetch(feed: Feed, validators: Validators, stop: threading.Event) -> FetchResult | None:
    """The feed's body, or None if it has not changed since `validators` were given."""
    try:
        return asyncio.run(_download_in_time(feed, validators, stop))
    except FeedFailed as failure:
        raise FeedFailed(feed.without_secrets(str(failure)), failure.retry_after) from None
    except TimeoutError:
        raise FeedFailed(f"no complete answer within {feed.timeout:g} s") from None
    except (httpx.NetworkError, OSError) as error:
        cause = feed.without_secrets(str(error)) or "it was cut"
        raise FeedFailed(f"the connection failed: {cause}") from None
    except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, UnicodeError) as error:
        # Their messages may quote the request, and so its key.
        raise FeedFailed(f"the exchange broke down ({type(error).__name__})") from None


async def _download_in_time(
    feed: Feed, validators: Validators, stop: threading.Event
) -> FetchResult | None:
    # httpx times each read, so a byte now and then would hold a blocking client for ever. A task
    # can be abandoned at any point: `asyncio.run` cancels it on the way out.
    download = asyncio.create_task(_download(feed, validators))
    async with asyncio.timeout(feed.timeout):
        while not download.done():
            if stop.is_set():
                raise ShutdownRequested
            await asyncio.wait([download], timeout=STOP_CHECK_SECONDS)
    return download.result()


async def _download(feed: Feed, validators: Validators) -> FetchResult | None:
    transport = GuardedTransport(feed)
    async with httpx.AsyncClient(headers=_HEADERS, transport=transport, timeout=None) as client:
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
                raise FeedFailed("it redirects to something that is not an http or https address")
    raise FeedFailed(f"it redirects more than {MAX_REDIRECTS} times")


async def _result_of(response: httpx.Response) -> FetchResult:
    if not response.is_success:
        status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
        wait = _seconds_until(response.headers.get("Retry-After", ""))
        reason = f"the server answered {status.strip()}{await _error_message(response)}"
        raise FeedFailed(reason, min(wait, MAX_RETRY_AFTER))
    body = await _read_body(response, MAX_BODY)
    given = {name.lower(): value for name, value in response.headers.raw}
    validators = tuple((ask, given[n]) for n, ask in _REQUEST_HEADER_FOR.items() if given.get(n))
    return FetchResult(body, validators, str(response.url.copy_with(userinfo=b"", query=None)))


async def _error_message(response: httpx.Response) -> str:
    if "json" in response.headers.get("Content-Type", ""):
        with suppress(FeedFailed, httpx.HTTPError, ValueError, RecursionError):
            if message := api_error_message(json.loads(await _read_body(response, MAX_ERROR_BODY))):
                return f": {message}"
    return ""


async def _read_body(response: httpx.Response, limit: int) -> bytes:
    raw = bytearray()
    async for chunk in response.aiter_raw():  # httpx would inflate a chunk to any size.
        raw += chunk
        _check_size(raw, limit)
    body = _decompressed(bytes(raw), response.headers.get("Content-Encoding", "").lower(), limit)
    _check_size(body, limit)
    return body


def _decompressed(raw: bytes, encoding: str, limit: int) -> bytes:
    if encoding in ("", "identity"):
        return raw
    if encoding not in ("gzip", "x-gzip"):
        raise FeedFailed(f"it is compressed as {encoding[:20]!r}, though only gzip was offered")
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise FeedFailed("its gzip data is damaged or cut short") from None


def _check_size(body: bytes | bytearray, limit: int) -> None:
    if len(body) > limit:
        raise FeedFailed(f"it is over the limit of {limit // 2**20} MiB; ask it for fewer items")


def _seconds_until(retry_after: str) -> float:
    """The wait that a Retry-After header asks for, as seconds or as a date; otherwise 0."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        moment = parsedate_tz(retry_after)
        return max(mktime_tz(moment) - time.time(), 0) if moment else 0
    except (ValueError, OverflowError):
        return 0
