"""Small records that belong to no story's history, each under a name."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class KeyValueTable(Protocol[T]):
    def all(self) -> dict[str, T]: ...

    def get(self, name: str) -> T | None: ...

    def change(self, name: str, change: Callable[[T | None], T | None]) -> None:
        """Replace the record, atomically, by what `change` makes of it. None stands for no record.

        `change` may be called more than once.
        """
