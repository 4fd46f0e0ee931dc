"""Routing records in Redis. See `RoutingStore` for what each method promises."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from storysofar.state import codec
from storysofar.state.redis.client import errors
from storysofar.state.routing_store import ROUTING_TEXT_SECONDS, RoutingRecordWrite

# Enough to spread over a cluster; few enough that a batch takes few calls.
SHARDS = 16

_WRITE = """
local records, times, remnants, at, applied = KEYS[1], KEYS[2], KEYS[3], ARGV[1], {}
for i = 3, #ARGV, 4 do
  local fresh = (redis.call('HGET', records, ARGV[i]) or '') == ARGV[i + 1]
  if fresh then
    redis.call('HSET', records, ARGV[i], ARGV[i + 2])
    if ARGV[i + 3] == '' then redis.call('HDEL', remnants, ARGV[i])
    else redis.call('HSET', remnants, ARGV[i], ARGV[i + 3]) end
    redis.call('ZADD', times, at, ARGV[i])
  end
  applied[#applied + 1] = fresh and 1 or 0
end
for _, id in ipairs(redis.call('ZRANGEBYSCORE', times, '-inf', '(' .. ARGV[2], 'LIMIT', 0, 1000)) do
  local remnant = redis.call('HGET', remnants, id)
  if remnant then redis.call('HSET', records, id, remnant) else redis.call('HDEL', records, id) end
  redis.call('HDEL', remnants, id)
  redis.call('ZREM', times, id)
end
return applied
"""


class RedisRoutingStore:
    def __init__(self, client: Any) -> None:
        self._redis, self._write = client, client.register_script(_WRITE)

    def read(self, ids: Sequence[str]) -> list[bytes]:
        found: dict[str, bytes | None] = {}
        with errors(self._redis):
            for shard, own in _by_shard(ids).items():
                found.update(zip(own, self._redis.hmget(_keys(shard)[0], own), strict=True))
        return [found[id] or b"" for id in ids]

    def write(self, changes: Sequence[RoutingRecordWrite], at: float) -> list[bool]:
        rows = {
            c.article_id: (c.article_id, c.read, *codec.encode_routing_record(c.record))
            for c in changes
        }
        applied: dict[str, int] = {}
        with errors(self._redis):
            for shard, own in _by_shard(rows).items():
                arguments = [
                    at,
                    at - ROUTING_TEXT_SECONDS,
                    *(cell for id in own for cell in rows[id]),
                ]
                applied.update(zip(own, self._write(_keys(shard), arguments), strict=True))
        return [bool(applied[change.article_id]) for change in changes]

    def changed_since(self, at: float) -> list[str]:
        with errors(self._redis):
            found = [self._redis.zrangebyscore(_keys(n)[1], at, "+inf") for n in range(SHARDS)]
        return [id.decode() for ids in found for id in ids]


def _by_shard(ids: Iterable[str]) -> dict[int, list[str]]:
    shards = defaultdict(list)
    for id in ids:
        shards[zlib.crc32(id.encode()) % SHARDS].append(id)
    return shards


def _keys(shard: int) -> list[str]:
    # The slash keeps these keys apart from any story's, since no story's name has one.
    return [f"storysofar:{{wire/{shard}}}:{part}" for part in ("records", "times", "remnants")]
