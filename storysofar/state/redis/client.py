"""Connecting to a Redis server or cluster, checking its version, and translating its errors."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry
from redis.utils import str_if_bytes

from storysofar.engine.domain.errors import InvalidSetting, StoreError, Unavailable
from storysofar.state.redis.durability_check import ACCEPT, check_durability

CONNECT_TIMEOUT = 5
REPLY_TIMEOUT = 10
# The oldest Redis version that the tests run on.
LEAST_VERSION = 6, 2

NO_SENTINEL = "Redis Sentinel is not supported; give an address that always leads to the primary"

_PASSING = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    exceptions.OutOfMemoryError,
    exceptions.ReadOnlyError,
    exceptions.TryAgainError,
)
# A slow script, a full disk and too few replicas have no class of their own. Before 7.0, Redis
# also wraps whatever a script meets in an error about the script.
_PASSING_REPLY = re.compile(r"(?:^|: -)(BUSY|MISCONF|NOREPLICAS|OOM|READONLY)\b")


def connect(url: str) -> Any:
    """A client for the server at `url`, or for the whole cluster if it is part of one."""
    # A lost reply surfaces as an error, and the caller repeats the whole step.
    options = {
        "retry": Retry(NoBackoff(), 0),
        "socket_connect_timeout": CONNECT_TIMEOUT,
        "socket_timeout": REPLY_TIMEOUT,
    }
    address, _, query = url.partition("?")
    parameters = dict(parse_qsl(query))
    may_lose = parameters.pop(ACCEPT, "") == "yes"
    url = f"{address}?{urlencode(parameters)}"
    try:
        client: Any = redis.Redis.from_url(url, **options)
        with errors(client), ExitStack() as on_failure:
            on_failure.enter_context(closing(client))
            if _checked_mode(client) == "cluster":
                client.close()
                # By default it would forget the address given, and know only the nodes' own.
                client = redis.RedisCluster.from_url(url, dynamic_startup_nodes=False, **options)
                on_failure.enter_context(closing(client))
            for node in () if may_lose else primaries(client):
                check_durability(node)
            on_failure.pop_all()
        return client
    except (ValueError, TypeError):
        # Not the library's message: it can quote a password that it took for a port.
        raise InvalidSetting(
            "the store's URL is malformed; write redis://[USER:PASSWORD@]HOST:PORT[/DB], "
            "with special characters percent-encoded"
        ) from None


def story_key(story: str, part: str) -> str:
    """Return a story's key. Its name is a hash tag, so a cluster keeps its keys on one node."""
    return f"storysofar:{{{quote(story, safe='')}}}:{part}"


def primaries(client: Any) -> list[Any]:
    """A client of each server that takes writes."""
    if not isinstance(client, redis.RedisCluster):
        return [client]
    cluster: Any = client
    return list(map(cluster.get_redis_connection, cluster.get_primaries()))


@contextmanager
def errors(client: Any) -> Iterator[None]:
    try:
        yield
    except (exceptions.AuthenticationError, exceptions.NoPermissionError) as error:
        raise StoreError(f"Redis refused the credentials in the store's URL: {error}") from error
    except (exceptions.RedisError, exceptions.RedisClusterException) as error:
        passing = _PASSING_REPLY.search(str(error))
        if isinstance(error, exceptions.ReadOnlyError) or (passing and passing[1] == "READONLY"):
            _hang_up(client)
        if isinstance(error, _PASSING) or passing:
            raise Unavailable(f"Redis is unavailable: {error}") from error
        raise StoreError(f"Redis refused a command: {error}") from error


def _checked_mode(server: Any) -> str:
    """Check the server and return its mode, using HELLO, which unlike INFO any user may call."""
    try:
        hello = server.execute_command("HELLO")
    except exceptions.ResponseError:  # Before 6.2 it is unknown, or needs an argument.
        info = server.info("server")
        hello = {"version": info["redis_version"], "mode": info.get("redis_mode", "")}
    pairs = hello.items() if isinstance(hello, dict) else zip(hello[::2], hello[1::2], strict=True)
    said = {str_if_bytes(name): str_if_bytes(value) for name, value in pairs}
    if tuple(map(int, str(said["version"]).split(".")[:2])) < LEAST_VERSION:
        least = ".".join(map(str, LEAST_VERSION))
        raise StoreError(f"this is Redis {said['version']}, and storysofar needs {least} or later")
    if said["mode"] == "sentinel":
        raise StoreError(NO_SENTINEL)
    return str(said["mode"])


def _hang_up(client: Any) -> None:
    """Disconnect from a demoted node, so that the next connection reaches the new primary."""
    if pool := getattr(client, "connection_pool", None):  # A cluster's client follows by itself.
        pool.disconnect(inuse_connections=False)
