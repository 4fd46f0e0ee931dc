"""Summarising one day: a pure function of that day's excerpts and the story's settings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cache, partial

from storysofar.engine.domain.day_digest import DayDigest, DayReference
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import Settings
from storysofar.engine.grading.story_subject import subject_of
from storysofar.engine.language import has_keyword, is_boilerplate
from storysofar.engine.summarising.copy_deduplication import deduplicate
from storysofar.engine.summarising.development_finder import DevelopmentFinder
from storysofar.engine.summarising.period_excerpts import ArticleSentences, PeriodExcerpts
from storysofar.engine.summarising.sentence_features import SentenceFeatures
from storysofar.engine.summarising.shortlist import (
    MAX_CANDIDATES,
    baseline_shortlist,
    fitted_shortlist,
)

# As measured on real stories.
EMPTY_BYTES, BYTES_A_CHARACTER = 25_000, 20

# What one article adds to each count of a `DayReference`.
_Ballot = tuple[int, int, bool, bool]


def summarise(
    day: date, excerpts: Iterable[Excerpt], settings: Settings, models: Models
) -> DayDigest:
    fresh = DaySummariser(day, settings, models)
    fresh.excerpts.update(excerpts)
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
    """Keeps what depends on one sentence or article, so that a change costs little.

    Its digest is always that of a new `DaySummariser` with the same excerpts.
    """

    def __init__(self, day: date, settings: Settings, models: Models) -> None:
        self._day, self._settings, self._models = day, settings, models
        self.excerpts = PeriodExcerpts(settings.bans)
        keywords = settings.keywords
        self._features = SentenceFeatures(day, keywords)
        self._developments = DevelopmentFinder()
        self._thinned = cache(partial(_thinned, day))
        self._ballot = cache(partial(_ballot, day, keywords))
        self._reports = cache(partial(_reports, day, keywords))

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        return EMPTY_BYTES + BYTES_A_CHARACTER * self.excerpts.characters

    def suits(self, settings: Settings, models: Models) -> bool:
        return settings.summarises_like(self._settings) and models == self._models

    def digest(self) -> DayDigest:
        ordered = thinned = self.excerpts.articles()
        if sum([len(article.sentences) for article in ordered]) > 2 * MAX_CANDIDATES:
            depth = max(MAX_CANDIDATES // len(ordered), 1)
            thinned = [self._thinned(article, depth) for article in ordered]
        deduplicated = deduplicate(thinned)
        if self._settings.parsed_method.summariser == "fitted":
            best = fitted_shortlist(self._day, deduplicated, self._features, self._models)
        else:
            best = baseline_shortlist(self._day, deduplicated, self._settings, self._models)
        published = [article for article in ordered if article.excerpt.day == self._day]
        log, omitted = self._developments.of(published)
        return DayDigest(
            day=self._day,
            published=len(published),
            shortlist=best.sentences,
            developments=log,
            references=self._references(deduplicated.originals),
            agreement=best.agreement,
            headlines=best.headlines,
            reports=sum(map(self._reports, deduplicated.originals)),
            subject=subject_of(article.excerpt for article in published),
            omitted=omitted,
        )

    def _references(self, ordered: list[ArticleSentences]) -> tuple[DayReference, ...]:
        ballots = defaultdict(list)
        for article in ordered:
            if ballot := self._ballot(article):
                ballots[article.excerpt.day].append(ballot)
        totals = ((day, map(sum, zip(*each, strict=True))) for day, each in sorted(ballots.items()))
        return tuple([DayReference(origin, *counts) for origin, counts in totals])


def _thinned(day: date, article: ArticleSentences, depth: int) -> ArticleSentences:
    """On a flooded day, an article's first few sentences, and the one that carries its vote."""
    naming = [s for s in article.sentences if day in s.sentence.days]
    voting = max(naming, key=lambda sourced: sourced.sentence.tells_of(day), default=None)
    kept = (s for n, s in enumerate(article.sentences) if n < depth or s is voting)
    return article.only(tuple(kept))


def _ballot(day: date, keywords: tuple[str, ...], article: ArticleSentences) -> _Ballot | None:
    naming = [s.sentence for s in article.sentences if day in s.sentence.days]
    telling = [s.text for s in naming if s.tells_of(day) and not is_boilerplate(s.text)]
    on_topic = any(_on_topic(text, keywords) for text in telling)
    return (1, len(naming), on_topic, not telling) if naming else None


def _reports(day: date, keywords: tuple[str, ...], article: ArticleSentences) -> bool:
    excerpt = article.excerpt
    return (excerpt.news_day or excerpt.day) == day and _on_topic(excerpt.gist.opening, keywords)


def _on_topic(text: str, keywords: tuple[str, ...]) -> bool:
    return not keywords or has_keyword(text, keywords)
