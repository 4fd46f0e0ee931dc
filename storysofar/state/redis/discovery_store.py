"""Candidates and their members in Redis. See `DiscoveryStore` for what each method promises."""

from collections.abc import Sequence
from typing import Any

from storysofar.engine.domain.discovery_types import Candidate, Member
from storysofar.state import codec
from storysofar.state.discovery_store import KEPT_COMMITS, Commit, DiscoveryWrite
from storysofar.state.redis.client import errors

# One hash tag, so that a script may change them together. No story's name has a slash.
_KEYS = _COMMITS, _CANDIDATES, _MEMBERS, _, _BY_CANDIDATE = [
    f"storysofar:{{wire/discovery}}:{part}"
    for part in ("commits", "candidates", "members", "homes", "by-candidate")
]

# `homes` gives each article's candidate, and `by_candidate` has "CANDIDATE ARTICLE" in order.
_WRITE = """
local commits, candidates, members, homes, by_candidate = unpack(KEYS)
local last = redis.call('LINDEX', commits, 0)
if (last and cjson.decode(last).mark or '') ~= ARGV[1] then return 0 end
redis.call('LPUSH', commits, ARGV[2])
redis.call('LTRIM', commits, 0, ARGV[3] - 1)
local first_member = 5 + 2 * ARGV[4]
for i = 5, first_member - 1, 2 do
  if ARGV[i + 1] == '' then redis.call('HDEL', candidates, ARGV[i])
  else redis.call('HSET', candidates, ARGV[i], ARGV[i + 1]) end
end
for i = first_member, #ARGV, 3 do
  local id, home, old = ARGV[i], ARGV[i + 1], redis.call('HGET', homes, ARGV[i])
  if old then redis.call('ZREM', by_candidate, old .. ' ' .. id) end
  if home == '' then
    redis.call('HDEL', members, id)
    redis.call('HDEL', homes, id)
  else
    redis.call('HSET', members, id, ARGV[i + 2])
    redis.call('HSET', homes, id, home)
    redis.call('ZADD', by_candidate, 0, home .. ' ' .. id)
  end
end
return 1
"""


class RedisDiscoveryStore:
    def __init__(self, client: Any) -> None:
        self._redis, self._write = client, client.register_script(_WRITE)

    def commits(self, most: int) -> list[Commit]:
        with errors(self._redis):
            return list(map(codec.commit, self._redis.lrange(_COMMITS, 0, most - 1)))

    def candidates(self, ids: Sequence[str] | None) -> list[Candidate]:
        with errors(self._redis):
            bodies = self._redis.hvals(_CANDIDATES) if ids is None else self._get(_CANDIDATES, ids)
        return list(map(codec.candidate, bodies))

    def members(self, ids: Sequence[str]) -> list[Member]:
        with errors(self._redis):
            return list(map(codec.member, self._get(_MEMBERS, ids)))

    def members_of(self, candidate: str) -> list[Member]:
        with errors(self._redis):  # "!" is the character after the space.
            found = self._redis.zrangebylex(_BY_CANDIDATE, f"[{candidate} ", f"({candidate}!")
        return self.members([each.decode().partition(" ")[2] for each in found])

    def write(self, change: DiscoveryWrite) -> bool:
        cells: list[object] = [change.after, codec.encode(change.commit), KEPT_COMMITS]
        cells.append(len(change.candidates))
        for id, candidate in change.candidates.items():
            cells += id, codec.encode(candidate) if candidate else b""
        for id, member in change.members.items():
            cells += (id, member.candidate, codec.pack(member)) if member else (id, "", b"")
        with errors(self._redis):
            return bool(self._write(_KEYS, cells))

    def _get(self, key: str, ids: Sequence[str]) -> list[bytes]:
        return list(filter(None, self._redis.hmget(key, ids))) if ids else []
