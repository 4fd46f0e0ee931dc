"""The protocol of a side table: small records by name, such as tokens, kept beside the stories."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class SideTable(Protocol[T]):
    def all(self) -> dict[str, T]: ...

    def get(self, name: str) -> T | None: ...

    def change(self, name: str, change: Callable[[T | None], T | None]) -> None:
        """Atomically replace the record with `change(record)`. None stands for no record.

        `change` may be called more than once.
        """
