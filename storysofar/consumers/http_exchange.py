"""What every outgoing HTTP request needs: limits of time and size, the proxy, and Retry-After."""

import asyncio
import gzip
import io
import threading
import time
import zlib
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from importlib.metadata import version
from typing import TypeVar
from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError

from storysofar.engine.domain.errors import ShutdownRequested, StorysofarError

# A mistaken Retry-After must not silence a service for good.
MAX_RETRY_AFTER = 24 * 60 * 60
# How soon a request under way notices that the process is stopping.
STOP_CHECK_SECONDS = 0.1
HEADERS = {"User-Agent": f"storysofar/{version('storysofar')}", "Accept-Encoding": "gzip"}

T = TypeVar("T")

# Loading the certificate authorities costs more than most requests.
_tls_context = cache(httpx.create_ssl_context)


class RequestFailed(StorysofarError):
    """A request gave nothing usable. It should not be made again for `retry_after` seconds."""

    def __init__(self, reason: str, retry_after: float = 0) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class RequestTimedOut(RequestFailed):
    """The server may have done the work, though no complete answer came."""


def exchange(request: Callable[[], Awaitable[T]], seconds: float, stop: threading.Event) -> T:
    """Run a request within a limit of time, and raise `RequestFailed` for any fault on the way.

    httpx times each read, so a byte now and then would hold a blocking client for ever, whereas a
    task can be abandoned at any point. It gets a thread, since a notebook's has a loop already.
    """
    interrupted = threading.Event()

    async def in_time() -> T:
        task = asyncio.ensure_future(request())
        async with asyncio.timeout(seconds):
            while not task.done():
                if stop.is_set() or interrupted.is_set():
                    raise ShutdownRequested
                await asyncio.wait([task], timeout=STOP_CHECK_SECONDS)
        return task.result()

    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(asyncio.run, in_time()).result()
        except TimeoutError:
            raise RequestTimedOut(f"no complete answer within {seconds:g} s") from None
        except (httpx.NetworkError, OSError) as error:
            raise RequestFailed(f"the connection failed: {str(error) or 'it was cut'}") from None
        except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, UnicodeError) as error:
            # Their messages may quote the request, and so its key.
            raise RequestFailed(f"the exchange broke down ({type(error).__name__})") from None
        finally:
            interrupted.set()


def refusal(response: httpx.Response, detail: str = "") -> RequestFailed:
    """The error for a status that is not a success."""
    status = f"{response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
    wait = min(_seconds_until(response.headers.get("Retry-After", "")), MAX_RETRY_AFTER)
    return RequestFailed(f"the server answered {status.strip()}{detail}", wait)


async def read_body(response: httpx.Response, limit: int, advice: str = "") -> bytes:
    """The body, which must be within `limit` bytes both before and after it is decompressed."""
    raw, too_big = (
        bytearray(),
        RequestFailed(f"it is over the limit of {limit // 2**20} MiB{advice}"),
    )
    async for chunk in response.aiter_raw():  # httpx would inflate a chunk to any size.
        raw += chunk
        if len(raw) > limit:
            raise too_big
    body = _decompressed(bytes(raw), response.headers.get("Content-Encoding", "").lower(), limit)
    if len(body) > limit:
        raise too_big
    return body


def proxy_for(url: httpx.URL) -> str | None:
    """The proxy that the environment names. httpx's own look-up fails on IPv6 in NO_PROXY."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.host) or proxy_bypass(url.netloc.decode()):
        return None
    return proxy.replace("socks://", "socks5://") if "://" in proxy else f"http://{proxy}"


def transport_via(proxy: str | None) -> httpx.AsyncHTTPTransport:
    try:
        return httpx.AsyncHTTPTransport(verify=_tls_context(), proxy=proxy)
    except (ValueError, httpx.InvalidURL):  # Its message may quote the proxy's password.
        raise RequestFailed(
            "the proxy variable is not an http://, https:// or socks5:// address"
        ) from None


def _decompressed(raw: bytes, encoding: str, limit: int) -> bytes:
    if encoding in ("", "identity"):
        return raw
    if encoding not in ("gzip", "x-gzip"):
        raise RequestFailed(f"it is compressed as {encoding[:20]!r}, though only gzip was offered")
    try:
        return gzip.GzipFile(fileobj=io.BytesIO(raw)).read(limit + 1)
    except (OSError, EOFError, zlib.error):
        raise RequestFailed("its gzip data is damaged or cut short") from None


def _seconds_until(retry_after: str) -> float:
    """The wait that a Retry-After header asks for, as seconds or as a date; otherwise 0."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        moment = parsedate_tz(retry_after)
        return max(mktime_tz(moment) - time.time(), 0) if moment else 0
    except (ValueError, OverflowError):
        return 0
