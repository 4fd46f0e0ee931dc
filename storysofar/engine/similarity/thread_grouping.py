"""Grouping reports by the question that they answer, and choosing the one to show for each group.

The latest report is shown, so nothing needs to recognise a denial for it to replace a claim. Every
report stays readable, so a mistake in grouping misquotes no one. Only the mark of superseded tells
readers that a report is wrong, and that is kept for when the pair model is sure.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from storysofar.engine.domain.model_protocols import PairModel, PairRelation
from storysofar.engine.domain.timeline_types import Quote, moment_of
from storysofar.engine.feature_scoring import PLACES, Vector, best_first
from storysofar.engine.language import figures, rise
from storysofar.engine.similarity.copy_detection import CopyIndex, copy_keys

# The pair model's chances that are acted on. See docs/editors/breaking-news.md.
CONCEIVABLE, POSSIBLE, LIKELY, SURE = 0.1, 0.3, 0.5, 0.8
# A report is compared with this many of the nearest before it, which keeps a flooded day linear.
NEAREST = 8
# Of two reports that conflict, the one published later is this much likelier to be the newer news.
LATER_ODDS = 4
# A report that goes back to an old figure is a rerun, unless its words are this surely new.
REVISED = 0.99


class CopyOnlyPairModel:
    """For the methods that use no encoder: only copies have anything to do with each other."""

    def topics(self, texts: Sequence[str]) -> Vector:
        return np.zeros((len(texts), 1))

    def relation(self, first: str, second: str) -> PairRelation:
        return PairRelation()


@dataclass(frozen=True, slots=True)
class AnsweredPairModel:
    """A pair model, with a language model's `answered` relations in place of its own."""

    built_in: PairModel
    answered: Mapping[tuple[str, str], PairRelation]  # by the two texts, in both orders

    def topics(self, texts: Sequence[str]) -> Vector:
        return self.built_in.topics(texts)

    def relation(self, first: str, second: str) -> PairRelation:
        return self.answered.get((first, second)) or self.built_in.relation(first, second)


@dataclass(slots=True, eq=False)
class Thread:
    """The reports on one question, each given by its index among the quotes."""

    reports: list[int]  # earliest first
    updates: list[int]  # those that were its current report in turn; the others rerun older news

    @property
    def current(self) -> int:
        return self.updates[-1]


class OutdatedProbability(NamedTuple):
    """The chance that a report is false or out of date, and the report likeliest to make it so."""

    chance: float
    by: int


class Placement(NamedTuple):
    """What was decided for one quote. It depends only on that quote and those before it."""

    joins: int | None  # an earlier quote of its thread
    is_update: bool = False
    overtakes: tuple[tuple[int, float], ...] = ()  # the earlier quotes that it may, and the chances


def _nearest(place: int, topics: Vector) -> list[int]:
    if place <= NEAREST:
        return list(reversed(range(place)))
    # Not with `@`, which would wake BLAS's threads.
    return best_first(np.einsum("ij,j", topics[:place], topics[place]))[:NEAREST]


class Threads:
    """The threads of some quotes, which are given earliest first."""

    def __init__(
        self,
        quotes: Sequence[Quote],
        pairs: PairModel,
        is_comment: Callable[[int], bool] = lambda _: False,
        answered: Iterable[tuple[str, str]] = (),
        settled: Sequence[Placement] = (),
    ) -> None:
        """`is_comment` takes an index. Comment never becomes current, or overtakes a report.

        The `answered` pairs of texts are compared, however far apart they are in topic. `settled`
        has the first quotes' `placements`, if those are known from before.
        """
        self._quotes, self._pairs, self._is_comment = quotes, pairs, is_comment
        linked = self._linked(answered)
        self.of: list[Thread] = []  # for each quote
        self.overtaken = [OutdatedProbability(0, place) for place in range(len(quotes))]
        self.placements: list[Placement] = []
        for placement in settled:
            self._apply(placement)
        if len(settled) < len(quotes):
            self._place_the_rest(linked)
        for place, thread in enumerate(self.of):
            for other in (thread.current, *linked.get(place, ())):
                self._note(place, self._chance_overtaken(place, other), other)

    def _place_the_rest(self, linked: Mapping[int, list[int]]) -> None:
        texts, copies = [quote.text for quote in self._quotes], CopyIndex[int]()
        topics = self._pairs.topics(texts if len(texts) > NEAREST + 1 else [])
        for place, keys in enumerate(map(copy_keys, texts)):
            if not (original := copies.original_of(keys)):
                copies.add(keys, place)
            if place < len(self.placements):
                continue
            if original:
                self._apply(Placement(original.value))
            else:
                earlier = (each for each in linked.get(place, ()) if each < place)
                rivals = list(dict.fromkeys([*_nearest(place, topics), *earlier]))
                self._apply(self._placement(place, rivals))

    def _apply(self, placement: Placement) -> None:
        place, (joins, is_update, overtakes) = len(self.placements), placement
        self.placements.append(placement)
        self.of.append(thread := Thread([], []) if joins is None else self.of[joins])
        thread.reports.append(place)
        if is_update:
            thread.updates.append(place)
        for earlier, chance in overtakes:
            self._note(earlier, chance, place)

    def _linked(self, answered: Iterable[tuple[str, str]]) -> dict[int, list[int]]:
        """For each quote, those that the language model has put in one thread with it."""
        places = {quote.text: place for place, quote in reversed(list(enumerate(self._quotes)))}
        linked: dict[int, list[int]] = {}
        for first, second in sorted(answered):
            if first in places and second in places and self._pairs.relation(first, second).related:
                linked.setdefault(places[first], []).append(places[second])
        return linked

    def _placement(self, place: int, nearest: list[int]) -> Placement:
        if thread := self._closest(place, nearest):
            earlier = [each for each in nearest if self.of[each] is thread]
            if self._is_comment(place) or self._is_rerun(place, thread.current, earlier):
                return Placement(thread.current)
        chances = ((each, self._chance_overtaken(each, place)) for each in nearest)
        overtakes = tuple((each, chance) for each, chance in chances if chance)
        return Placement(thread.current if thread else None, True, overtakes)

    def _closest(self, place: int, nearest: list[int]) -> Thread | None:
        """The thread that the quote at `place` likely belongs to."""
        members: dict[Thread, set[int]] = {}
        for earlier in nearest:
            members.setdefault(self.of[earlier], {self.of[earlier].current}).add(earlier)
        chances = {}
        for thread, places in members.items():
            relations = [self._relation(earlier, place) for earlier in places]
            counted = [each for each in relations if each.answered] or relations
            chances[thread] = fmean(each.related for each in counted)
        likely = (thread for thread, chance in chances.items() if chance >= LIKELY)
        return max(likely, key=chances.__getitem__, default=None)

    def _is_rerun(self, place: int, current: int, earlier: list[int]) -> bool:
        """Whether it repeats overtaken news, as a late "four dead" does after "eleven"."""
        own, current_quote = self._quotes[place], self._quotes[current]
        relation = self._relation(current, place)
        if relation.conflicts < LIKELY:
            return False
        if relation.answered or moment_of(own) == moment_of(current_quote):
            return self._chance_newer(place, current) > LIKELY

        def retells(old: int) -> bool:
            same = self._relation(old, place)
            if rise(current_quote.text, own.text) and figures(own.text) == figures(
                self._quotes[old].text
            ):
                return same.conflicts < LIKELY and relation.newer < REVISED
            return same.repeats >= POSSIBLE and relation.newer < LIKELY

        return any(retells(each) for each in earlier if each != current)

    def _chance_overtaken(self, place: int, by: int) -> float:
        quote, other = self._quotes[place], self._quotes[by]
        if place == by or (quote.article_id == other.article_id and not other.edited):
            return 0
        chance = round(self._relation(place, by).conflicts * self._chance_newer(place, by), PLACES)
        return chance if chance < CONCEIVABLE or not self._is_comment(by) else 0

    def _note(self, place: int, chance: float, by: int) -> None:
        """Record the chance that `by` overtakes `place`, if it is the highest so far."""
        if chance:
            self.overtaken[place] = max(self.overtaken[place], OutdatedProbability(chance, by))

    def _chance_newer(self, place: int, by: int) -> float:
        """The chance that `by` is the newer news, by their words and their times.

        Of two reports of one moment, the higher figure counts as the later.
        """
        quote, other = self._quotes[place], self._quotes[by]
        is_tied = moment_of(quote) == moment_of(other)
        odds = LATER_ODDS ** (rise(quote.text, other.text) if is_tied else 1)
        newer = self._relation(place, by).newer
        return float(odds * newer / (odds * newer + 1 - newer))

    def _relation(self, first: int, second: int) -> PairRelation:
        return self._pairs.relation(self._quotes[first].text, self._quotes[second].text)
