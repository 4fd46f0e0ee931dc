"""Connecting to one Redis server or a cluster, and what its errors and settings mean for us."""

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

import redis
from redis import exceptions
from redis.backoff import NoBackoff
from redis.retry import Retry

from storysofar.engine.domain.errors import InvalidSetting, StoreError, Unavailable

CONNECT_TIMEOUT = 5
REPLY_TIMEOUT = 10

_PASSING = (
    exceptions.ConnectionError,
    exceptions.TimeoutError,
    exceptions.ClusterError,
    exceptions.RedisClusterException,
    exceptions.OutOfMemoryError,
    exceptions.ReadOnlyError,
    exceptions.TryAgainError,
)
# A slow script, a full disk, too few replicas: replies that have no class of their own.
_PASSING_REPLIES = ("BUSY", "MISCONF", "NOREPLICAS")

_log = logging.getLogger("storysofar")


def connect(url: str) -> Any:
    """A client for the server at `url`, or for the whole cluster if it is part of one."""
    # A lost reply surfaces as an error, and the caller repeats the whole step.
    options = {
        "retry": Retry(NoBackoff(), 0),
        "socket_connect_timeout": CONNECT_TIMEOUT,
        "socket_timeout": REPLY_TIMEOUT,
    }
    try:
        server: Any = redis.Redis.from_url(url, **options)
        with errors(), closing(server):
            clustered = server.info("cluster").get("cluster_enabled")
            _warn_of_risks(server)
            return (redis.RedisCluster if clustered else redis.Redis).from_url(url, **options)
    except (ValueError, TypeError):
        # Not the library's message: it can quote a password that it took for a port.
        raise InvalidSetting(
            "the store's URL is malformed; write redis://[USER:PASSWORD@]HOST:PORT[/DB], "
            "with special characters percent-encoded"
        ) from None


@contextmanager
def errors() -> Iterator[None]:
    try:
        yield
    except (exceptions.AuthenticationError, exceptions.NoPermissionError) as error:
        raise StoreError(f"Redis refused the credentials in the store's URL: {error}") from error
    except (exceptions.RedisError, exceptions.RedisClusterException) as error:
        if isinstance(error, _PASSING) or str(error).startswith(_PASSING_REPLIES):
            raise Unavailable(f"Redis is unavailable: {error}") from error
        raise StoreError(f"Redis refused a command: {error}") from error


def _warn_of_risks(server: Any) -> None:
    try:
        config = server.config_get("maxmemory*") | server.config_get("append*")
    except exceptions.ResponseError:
        _log.warning("Redis hides its settings; check that it never evicts and syncs every write")
        return
    if config.get("maxmemory") != "0" and config.get("maxmemory-policy", "").startswith("allkeys"):
        _log.warning("Redis may evict stories; set maxmemory-policy noeviction")
    if (config.get("appendonly"), config.get("appendfsync")) != ("yes", "always"):
        _log.warning("Redis may lose writes in a crash; set appendonly yes and appendfsync always")
