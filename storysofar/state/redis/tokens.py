"""Named tokens in Redis."""

from typing import Any

from storysofar.state import codec
from storysofar.state.redis.client import errors
from storysofar.state.tokens import Token

_TOKENS = "storysofar:tokens"


class RedisTokens:
    def __init__(self, redis: Any) -> None:
        self._redis = redis

    def all(self) -> dict[str, Token]:
        with errors(self._redis):
            found = self._redis.hgetall(_TOKENS)
        return {key.decode(): codec.token(body) for key, body in found.items()}

    def put(self, hashed: str, token: Token) -> None:
        with errors(self._redis):
            self._redis.hset(_TOKENS, hashed, codec.encode(token))
