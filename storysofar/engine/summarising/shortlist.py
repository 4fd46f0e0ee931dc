"""A day's best sentences and titles, by the method's summariser."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np

from storysofar.engine.domain.digest import CandidateLine, Corroboration
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.language import has_deaths, has_keyword, stands_alone
from storysofar.engine.scoring import PLACES, best_first, weighted_sum
from storysofar.engine.summarising.corroboration import corroboration_of
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.sentence_features import SentenceFeatures
from storysofar.engine.summarising.syndication import DeduplicatedSentences, quoted

# The longest entry, and some to spare for those that another day has already said.
SHORTLIST = MAX_SENTENCES + 5
HEADLINES = 5
# Added by judgement to the weight of a lead with a death toll. The weights are fitted on long
# stories, where many reports echo a day's main news; in its first hours, none does yet.
DEATH_TOLL_BONUS = 0.03
# More sentences than this tell a summariser nothing new.
MAX_CANDIDATES = 2_000


@dataclass(frozen=True, slots=True)
class Shortlist:
    sentences: tuple[CandidateLine, ...] = ()
    headlines: tuple[CandidateLine, ...] = ()
    agreement: float = 0.0  # how far the day's reports agree on their wording


class _ScoredSentence(NamedTuple):
    sourced: SourcedSentence
    weight: float
    corroboration: Corroboration


def baseline_shortlist(
    day: date, deduplicated: DeduplicatedSentences, settings: Settings, models: Models
) -> Shortlist:
    # They need scipy, which is slow to load.
    from storysofar.engine.summarising.baselines import SUMMARISERS

    pool = baseline_candidates(day, deduplicated)
    texts = [sourced.sentence.text for sourced in pool]
    summariser = SUMMARISERS[settings.parsed_method.summariser]
    order = summariser(texts, SHORTLIST, models.embed)[:SHORTLIST] if pool else []
    order.sort(key=lambda index: not has_keyword(texts[index], settings.keywords))
    best = [pool[index] for index in order]
    return Shortlist(
        tuple(
            CandidateLine(quoted(s, deduplicated.copies.get(s, ())), s.excerpt.version)
            for s in best
        )
    )


def baseline_candidates(day: date, deduplicated: DeduplicatedSentences) -> list[SourcedSentence]:
    """As the papers date a sentence: by any day that it names, or else by its publication."""
    about = [s for s in deduplicated.sentences if day in (s.sentence.days or [s.excerpt.day])]
    return _capped([s for s in about if stands_alone(s.sentence.text)] or about)


def candidates(day: date, deduplicated: DeduplicatedSentences) -> list[SourcedSentence]:
    """The titles, and the sentences that report no other day's event.

    Flawed sentences are left out where there are enough clean ones.
    """
    about = [each for each in deduplicated.sentences if not _reports_another_day(day, each)]
    clean = [each for each in about if stands_alone(each.sentence.text)]
    titles = {a.title.sentence.text: a.title for a in reversed(deduplicated.originals) if a.title}
    return _capped([*(clean if len(clean) >= SHORTLIST else about), *titles.values()])


def _reports_another_day(day: date, sourced: SourcedSentence) -> bool:
    sentence = sourced.sentence
    return bool(sentence.days and day not in sentence.days and sentence.event_day)


def _capped(pool: list[SourcedSentence]) -> list[SourcedSentence]:
    """At most `MAX_CANDIDATES`, preferring those that come earliest in their articles."""
    if len(pool) > MAX_CANDIDATES:
        pool.sort(key=lambda sourced: sourced.sentence.text)
        pool.sort(key=lambda sourced: sourced.sentence.position)
    return pool[:MAX_CANDIDATES]


class Shortlister:
    """The default summariser, for one day. It scores again only if the candidates change."""

    def __init__(self, day: date, keywords: tuple[str, ...], models: Models) -> None:
        self._day, self._models = day, models
        self._features = SentenceFeatures(day, keywords)
        self._pool: list[SourcedSentence] = []
        self._best: tuple[list[_ScoredSentence], list[_ScoredSentence], float] = [], [], 0.0

    def of(self, deduplicated: DeduplicatedSentences) -> Shortlist:
        if (pool := candidates(self._day, deduplicated)) != self._pool:
            self._pool, self._best = pool, self._score(pool) if pool else ([], [], 0.0)

        def candidate(scored: _ScoredSentence) -> CandidateLine:
            sourced, weight, corroboration = scored
            excerpt, tells = sourced.excerpt, sourced.sentence.tells_of(self._day)
            quote = quoted(sourced, deduplicated.copies.get(sourced, ()))
            return CandidateLine(quote, excerpt.version, weight, tells, excerpt.gist, corroboration)

        sentences, titles, agreement = self._best
        return Shortlist(tuple(map(candidate, sentences)), tuple(map(candidate, titles)), agreement)

    def _score(
        self, pool: list[SourcedSentence]
    ) -> tuple[list[_ScoredSentence], list[_ScoredSentence], float]:
        """The best sentences, the best titles, and how far the day's reports agree."""
        day, features = self._day, self._features.of(pool)
        weights = weighted_sum(features, self._models.sentence_weights).round(PLACES)
        weights[[_leads_with_deaths(day, sourced) for sourced in pool]] += DEATH_TOLL_BONUS
        order, words = best_first(weights), self._features.words(pool)
        marked = np.flatnonzero(features["title"]).tolist()
        titles = {index for index in marked if pool[index].sentence is pool[index].excerpt.title}

        def best(indexes: Iterable[int], most: int) -> list[_ScoredSentence]:
            some = islice(indexes, most)
            return [
                _ScoredSentence(pool[n], float(weights[n]), corroboration_of(n, pool, words, day))
                for n in some
            ]

        agreement = float(features["shared_phrases"].max())
        sentences = best(filterfalse(titles.__contains__, order), SHORTLIST)
        return sentences, best(filter(titles.__contains__, order), HEADLINES), agreement


def _leads_with_deaths(day: date, sourced: SourcedSentence) -> bool:
    sentence = sourced.sentence
    leads = sentence.position == 0 and sourced.excerpt.day == day
    return leads and has_deaths(sentence.text)
