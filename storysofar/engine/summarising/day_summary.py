"""Summarising one day: a pure function of that day's excerpts and the story's settings."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import Settings
from storysofar.engine.summarising.candidate_pool import CandidatePool
from storysofar.engine.summarising.copy_deduplication import DeduplicatedPeriod
from storysofar.engine.summarising.day_counts import DayCounts
from storysofar.engine.summarising.development_finder import DevelopmentFinder
from storysofar.engine.summarising.shortlist import (
    Shortlist,
    baseline_candidates,
    baseline_shortlist,
    fitted_shortlist,
)

# As measured on real stories.
EMPTY_BYTES, BYTES_A_CHARACTER = 6_000, 12


def summarise(
    day: date, excerpts: Iterable[Excerpt], settings: Settings, models: Models
) -> DayDigest:
    fresh = DaySummariser(day, settings, models)
    fresh.update(excerpts)
    return fresh.digest()


def summarise_each(
    days: Mapping[date, Sequence[Excerpt]], settings: Settings, models: Models
) -> Iterable[DayDigest]:
    """In the order given."""
    one = partial(_summarise_pair, settings, replace(models, spread=map))
    return models.spread(one, list(days.items()))


def _summarise_pair(
    settings: Settings, models: Models, pair: tuple[date, Sequence[Excerpt]]
) -> DayDigest:
    return summarise(*pair, settings, models)


class DaySummariser:
    """Keeps what each of a day's articles has added, so that a change costs the same on any day.

    Its digest is always that of a new `DaySummariser` with the same excerpts.
    """

    def __init__(self, day: date, settings: Settings, models: Models) -> None:
        self._day, self._settings, self._models = day, settings, models
        self._period, self._developments = DeduplicatedPeriod(settings.bans), DevelopmentFinder()
        self._pool = CandidatePool(day, settings.keywords)
        self._counts = DayCounts(day, settings.keywords)

    @property
    def articles(self) -> int:
        return len(self._period.excerpts)

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return EMPTY_BYTES + BYTES_A_CHARACTER * self._period.characters

    def suits(self, settings: Settings, models: Models) -> bool:
        return settings.summarises_like(self._settings) and models == self._models

    def update(self, excerpts: Iterable[Excerpt], of: Collection[str] | None = None) -> None:
        """Replace the excerpts `of` the articles with these ids, or by default of all."""
        undone, judged = self._period.update(excerpts, of)
        for each in undone:
            self._pool.remove(each.article)
            self._counts.count(each, -1)
            if each.article.excerpt.day == self._day:
                self._developments.remove(each.article)
        for each in judged:
            self._pool.add(each)
            self._counts.count(each, 1)
            if each.article.excerpt.day == self._day:
                self._developments.add(each.article)

    def digest(self) -> DayDigest:
        best, (log, omitted), counts = self._shortlist(), self._developments.log(), self._counts
        return DayDigest(
            day=self._day,
            published=counts.published,
            shortlist=best.sentences,
            developments=log,
            references=counts.references(),
            agreement=best.agreement,
            headlines=best.headlines,
            reports=counts.reports,
            subject=counts.subject(self._period.articles),
            omitted=omitted,
        )

    def _shortlist(self) -> Shortlist:
        copies = self._period.copies
        if self._settings.parsed_method.summariser == "fitted":
            return fitted_shortlist(self._pool.chosen(), copies, self._models)
        pool = baseline_candidates(self._day, self._period.in_order())
        return baseline_shortlist(pool, copies, self._settings, self._models)
