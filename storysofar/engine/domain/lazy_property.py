"""An attribute that is worked out when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy_property(Generic[T]):
    """`functools.cached_property` without its lock.

    In Python 3.11 all instances share that lock, so one slow story would hold up every other.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, _: object = None) -> T:
        if instance is None:  # It is read on the class, as by `help`.
            raise AttributeError(self._compute.__name__)
        value = instance.__dict__[self._compute.__name__] = self._compute(instance)
        return value
