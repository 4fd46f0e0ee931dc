"""What the engine is handed besides articles and settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

# One row of unit length for each text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

A = TypeVar("A")
B = TypeVar("B")


class Spread(Protocol):
    """Like `map`, but perhaps on other cores. The function must be pure, and fit to pickle."""

    def __call__(self, function: Callable[[A], B], items: Sequence[A], /) -> Iterable[B]: ...


@dataclass(frozen=True, slots=True)
class Models:
    sentence_weights: Mapping[str, float]
    day_weights: Mapping[str, float]
    # For each fault that an editor would find in a line, the weight of each clue to it.
    fault_weights: Mapping[str, Mapping[str, float]]
    # From 0, for a term that every story uses, to 1, which is any term not listed.
    rarity: Mapping[str, float]
    embed: Embed
    spread: Spread = field(default=map, compare=False)
    # The same weights by clue, for the faults that a line shows by itself, to be added in one pass.
    clue_weights: Mapping[str, tuple[float, ...]] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        faults = [self.fault_weights[name] for name in ("junk", "date", "lean", "thin")]
        table = {clue: tuple([each.get(clue, 0) for each in faults]) for clue in chain(*faults)}
        object.__setattr__(self, "clue_weights", table)
