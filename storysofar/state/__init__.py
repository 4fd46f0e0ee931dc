"""Where stories are kept: one small protocol, and the stores behind it."""

from pathlib import Path

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.state.store_protocol import Store


def open_store(url: str, *, create: bool = True) -> Store:
    """The store at a URL or a plain path. `create=False` makes no new file."""
    if url.startswith(("redis://", "rediss://")):
        from storysofar.state.redis.store import RedisStore

        return RedisStore(url)
    if "sentinel://" in url:
        from storysofar.state.redis.client import NO_SENTINEL

        raise InvalidSetting(NO_SENTINEL)
    if ("://" in url or url.startswith(("redis:", "rediss:"))) and not url.startswith("sqlite:///"):
        raise InvalidSetting("unknown kind of store; use a path, sqlite:///PATH or redis[s]://HOST")
    from storysofar.state.sqlite.store import SqliteStore

    return SqliteStore(Path(url.removeprefix("sqlite:///")).expanduser(), create=create)
