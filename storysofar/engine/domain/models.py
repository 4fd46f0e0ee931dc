"""What the engine is handed besides articles and settings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.methods import Method

# One row of unit length for each text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

A = TypeVar("A")
B = TypeVar("B")


class Spread(Protocol):
    """Like `map`, but perhaps on other cores. The function must be pure, and fit to pickle."""

    def __call__(self, function: Callable[[A], B], items: Sequence[A], /) -> Iterable[B]: ...


class Relation(NamedTuple):
    """The chances of what two reports have to do with each other."""

    related: float = 0.0  # they are on one question
    repeats: float = 0.0  # they tell the same news
    conflicts: float = 0.0  # one makes the other false or out of date
    newer: float = 0.5  # going by their words alone, the second is the later news


class PairModel(Protocol):
    """Compares reports by meaning. Each answer depends only on the texts that it is about."""

    def topics(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """A row for each text. Rows with a high dot product are worth asking `relation` about."""

    def relation(self, first: str, second: str) -> Relation: ...


@dataclass(frozen=True, slots=True)
class Models:
    sentence_weights: Mapping[str, float]
    day_weights: Mapping[str, float]
    # For each fault that an editor would find in a line, the weight of each clue to it.
    fault_weights: Mapping[str, Mapping[str, float]]
    # From 0, for a term that every story uses, to 1, which is any term not listed.
    rarity: Mapping[str, float]
    embed: Embed
    pairs: PairModel
    spread: Spread = field(default=map, compare=False)
    # The same weights by clue, for the faults that a line shows by itself, to be added in one pass.
    clue_weights: Mapping[str, tuple[float, ...]] = field(init=False, compare=False)

    def __post_init__(self) -> None:
        faults = [self.fault_weights[name] for name in ("junk", "date", "lean", "thin")]
        table = {clue: tuple([each.get(clue, 0) for each in faults]) for clue in chain(*faults)}
        object.__setattr__(self, "clue_weights", table)

    def load_for(self, method: Method) -> None:
        """Load any encoder that the method needs, or raise an error that says how to get it."""
        if method.embeds:
            self.embed([])
        if method.finds_threads:
            self.pairs.topics([])
