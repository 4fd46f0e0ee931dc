"""Remembers the results of pure functions of a text, within one memory limit for the process.

A hit is answered by `functools.cache`, in C. That can be neither resized nor asked for its oldest
entry, so the results are also held in a dict. Over the limit, the function that holds the most
memory drops its oldest quarter, so cheap results cannot crowd out costly ones. Of the rest, each
counts as new again when it is next used.

`benchmarks/caches.py` measures what each cache saves.
"""

import math
import threading
from collections.abc import Callable
from functools import cache, wraps
from itertools import islice
from typing import Any, TypeVar, cast

DEFAULT_MEGABYTES = 256
# For a key, and its places in the two tables.
ENTRY_BYTES = 300
# This many of the latest words are nearly all that the next article will use.
VOCABULARY = 40_000

F = TypeVar("F", bound=Callable[..., Any])
Arguments = tuple[Any, ...]

_MISSING = object()
_lock = threading.Lock()
_caches: list["_FunctionCache"] = []
_bytes_free = DEFAULT_MEGABYTES * 1e6


def cached_function(*, bytes_per_character: int, most: float = math.inf) -> Callable[[F], F]:
    """Cache a module's function, which takes only positional arguments, the first of them a text.

    A result and its arguments are taken to need this many bytes for each character of that text.
    `most` limits the number of results, where old ones would only fill the memory.
    """

    def decorate(function: F) -> F:
        _caches.append(added := _FunctionCache(function, bytes_per_character, most))
        return cast(F, added.call)

    return decorate


def set_limit(megabytes: float) -> None:
    global _bytes_free
    with _lock:
        _bytes_free = megabytes * 1e6 - sum(each.size for each in _caches)
        _make_room()


def clear() -> None:
    with _lock:
        for each in _caches:
            each.drop_oldest(len(each.results))


class _FunctionCache:
    def __init__(self, function: Callable[..., Any], bytes_per_character: int, most: float) -> None:
        self.results: dict[Arguments, Any] = {}
        self.size = 0  # in bytes
        self._bytes_per_character, self._most = bytes_per_character, most

        @cache
        @wraps(function)
        def call(*arguments: Any) -> Any:
            result = self.results.get(arguments, _MISSING)
            if result is _MISSING:
                result = function(*arguments)
            self._store_as_newest(arguments, result)
            return result

        self.call = call

    def drop_oldest(self, count: int) -> None:
        for arguments in list(islice(self.results, count)):
            del self.results[arguments]
            self._grow(-self._size_of(arguments))
        # The next use of each result that is left will move it to the end of `results`.
        self.call.cache_clear()

    def _store_as_newest(self, arguments: Arguments, result: Any) -> None:
        with _lock:
            if self.results.pop(arguments, _MISSING) is _MISSING:
                self._grow(self._size_of(arguments))
            self.results[arguments] = result
            if len(self.results) > self._most:
                self.drop_oldest(len(self.results) // 4)
            if _bytes_free < 0:
                _make_room()

    def _size_of(self, arguments: Arguments) -> int:
        return ENTRY_BYTES + self._bytes_per_character * len(arguments[0])

    def _grow(self, size: int) -> None:
        global _bytes_free
        self.size += size
        _bytes_free -= size


def _make_room() -> None:
    while _bytes_free < 0:
        largest = max(_caches, key=lambda each: each.size)
        largest.drop_oldest(len(largest.results) // 4 + 1)
