"""A side table as a hash in Redis. See `SideTable` for what each method promises."""

from collections.abc import Callable
from typing import Any, Generic

from storysofar.state import codec
from storysofar.state.redis.client import errors
from storysofar.state.side_table import T

_SWAP = """
if (redis.call('HGET', KEYS[1], ARGV[1]) or '') ~= ARGV[2] then return 0 end
if ARGV[3] == '' then redis.call('HDEL', KEYS[1], ARGV[1])
else redis.call('HSET', KEYS[1], ARGV[1], ARGV[3]) end
return 1
"""


class RedisSideTable(Generic[T]):
    def __init__(self, client: Any, name: str, decode: Callable[[bytes], T]) -> None:
        self._redis, self._key, self._decode = client, f"storysofar:{name}", decode
        self._swap = client.register_script(_SWAP)

    def all(self) -> dict[str, T]:
        with errors(self._redis):
            found = self._redis.hgetall(self._key)
        return {name.decode(): self._decode(body) for name, body in found.items()}

    def get(self, name: str) -> T | None:
        with errors(self._redis):
            body = self._redis.hget(self._key, name)
        return self._decode(body) if body else None

    def change(self, name: str, change: Callable[[T | None], T | None]) -> None:
        with errors(self._redis):
            while True:
                read = self._redis.hget(self._key, name) or b""
                new = change(self._decode(read) if read else None)
                if self._swap([self._key], [name, read, b"" if new is None else codec.encode(new)]):
                    return
