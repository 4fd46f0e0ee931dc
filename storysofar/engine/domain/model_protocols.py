"""The interfaces of the fitted models, which the engine is handed and never loads itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.method_presets import Method

# One row of unit length for each text.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

# An article counts as a news report if its probability of being one is at least this.
MIN_REPORT_CHANCE = 0.3

A = TypeVar("A")
B = TypeVar("B")


class ParallelMap(Protocol):
    """Like `map`, but perhaps on other cores. The function must be pure, and fit to pickle."""

    def __call__(self, function: Callable[[A], B], items: Sequence[A], /) -> Iterable[B]: ...


class PairRelation(NamedTuple):
    """How two reports relate. Each field is a probability."""

    related: float = 0.0  # they are on one question
    repeats: float = 0.0  # they tell the same news
    conflicts: float = 0.0  # one makes the other false or out of date
    newer: float = 0.5  # going by their words alone, the second is the later news
    answered: bool = False  # a language model said so, having seen their times too


class PairModel(Protocol):
    """Compares reports by meaning. Each answer depends only on the texts that it is about."""

    def topics(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Return a vector for each text. Only pairs with a high dot product need `relation`."""

    def relation(self, first: str, second: str) -> PairRelation: ...


class LineScores(NamedTuple):
    """The reader model's probabilities for a line under a day, from its words alone."""

    sound: float = 1.0  # it is a whole sentence, which stands alone and tells something
    dated: float = 1.0  # its main news happened on that day
    report: float = 1.0  # its article is no comment or analysis
    preview: float = 0.0  # its article looks ahead to something
    development: float = 0.5  # it tells a decision, deed or result that changed things
    turning_point: float = 0.0  # a ten-line history of the story would have it

    @property
    def is_comment(self) -> bool:
        return self.report < MIN_REPORT_CHANCE


class LineScorer(Protocol):
    """Grades lines by meaning. Each answer depends only on its own line and day."""

    def read(self, lines: Sequence[tuple[date, CandidateLine]]) -> list[LineScores]: ...


class StoryMatcher(Protocol):
    """Judges whether an article belongs with a group of others."""

    def projected(self, vector: NDArray[np.float32]) -> NDArray[np.float32]:
        """The encoder's vector, turned so that one story's articles lie close, at unit length."""

    def scores(self, measures: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each row of `FitMeasures`, a score from 0 to 1."""


@dataclass(frozen=True, slots=True)
class Models:
    sentence_weights: Mapping[str, float]
    day_weights: Mapping[str, float]
    # For each regression that grades a line in its story, the weight of each measure.
    line_weights: Mapping[str, Mapping[str, float]]
    # From 0, for a term that every story uses, to 1, which is any term not listed.
    rarity: Mapping[str, float]
    embed: Embed
    pairs: PairModel
    reader: LineScorer
    story_matcher: StoryMatcher
    version: str  # it changes whenever an answer of `reader` or `pairs` might
    spread: ParallelMap = field(default=map, compare=False)

    def load_for(self, method: Method) -> None:
        """Load any encoder that the method needs, or raise an error that says how to get it."""
        if method.embeds:
            self.embed([])
        with ThreadPoolExecutor(1) as thread:  # Each takes a second, mostly outside Python.
            loading = thread.submit(self.reader.read, []) if method.grades_lines else None
            if method.finds_threads:
                self.pairs.topics([])
            if loading:
                loading.result()
