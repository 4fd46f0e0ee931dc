"""Bringing one story in Redis from formats 1 to 4 up to format 5."""

import json
from typing import Any

from storysofar.engine.domain.decision_log import Decision
from storysofar.state import codec
from storysofar.state.redis.client import story_key
from storysofar.state.upgrades.build_decision_log import upgraded_bodies

# Unless the head has changed since it was read: set it, drop the old keys, and fill the log.
_SWAP = """
local HEAD, DECISIONS = KEYS[1], KEYS[2]
if redis.call('GET', HEAD) ~= ARGV[1] then return 0 end
redis.call('SET', HEAD, ARGV[2])
redis.call('UNLINK', unpack(KEYS, 3))
for i = 3, #ARGV do redis.call('RPUSH', DECISIONS, ARGV[i]) end
return 1
"""
_PARTS = "head", "decisions", "trail", "log", "approvals", "approval-stamps"


def upgrade_story(redis: Any, story: str) -> None:
    """Upgrade the story. It is safe to repeat or run concurrently; old workers then fail on it."""
    keys = {part: story_key(story, part) for part in _PARTS}
    while (old := redis.get(keys["head"])) and "decisions" not in (head := json.loads(old)):
        trail = json.loads(redis.get(keys["trail"]) or "{}")  # the rest of the head
        decisions: list[Decision] = []
        if "config" in head:
            log, days = redis.lrange(keys["log"], 0, -1), redis.hvals(keys["approvals"])
            config, decisions, head["generation"] = upgraded_bodies(
                head["config"].encode(), log, days, head["generation"]
            )
            head["config"] = codec.encode(config).decode()
        head |= {
            "writes": trail.get("writes", 0),
            "mark": trail.get("mark", ""),
            "revision_floor": trail.get("owed", 0),
            "decisions": len(decisions),
        }
        if "news_at" in trail:
            head["news_at"] = trail["news_at"]
        arguments = old, json.dumps(head), *map(codec.encode, decisions)
        redis.register_script(_SWAP)(list(keys.values()), arguments)
