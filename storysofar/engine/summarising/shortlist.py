"""A day's best sentences and titles, by the method's summariser."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from functools import cache, partial
from itertools import compress, filterfalse, islice
from typing import NamedTuple

import numpy as np

from storysofar.engine.domain.digest import CandidateLine, Corroboration
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.settings import MAX_SENTENCES, Settings
from storysofar.engine.english.casualties import has_deaths
from storysofar.engine.english.line_flaws import stands_alone
from storysofar.engine.english.words import has_keyword
from storysofar.engine.scoring import PLACES, best_first, weighted_sum
from storysofar.engine.summarising.corroboration import echo_of
from storysofar.engine.summarising.period_excerpts import SourcedSentence
from storysofar.engine.summarising.sentence_features import SentenceFeatures
from storysofar.engine.summarising.syndication import DeduplicatedSentences, quoted

# The longest entry, and some to spare for those that another day has already said.
SHORTLIST = MAX_SENTENCES + 5
HEADLINES = 5
# Added by judgement to the weight of a lead with a death toll. The weights are fitted on long
# stories, where many reports echo a day's main news; in its first hours, none does yet.
DEATHS = 0.03
# More sentences than this tell a summariser nothing new.
MAX_CANDIDATES = 2_000


@dataclass(frozen=True, slots=True)
class Shortlist:
    sentences: tuple[CandidateLine, ...] = ()
    headlines: tuple[CandidateLine, ...] = ()
    agreement: float = 0.0  # how far the day's reports agree on their wording


class _Standing(IntEnum):
    ELSEWHERE, ABOUT, ALONE = range(3)


class _Weighed(NamedTuple):
    statement: SourcedSentence
    weight: float
    echo: Corroboration


def papers_shortlist(
    day: date, sifted: DeduplicatedSentences, settings: Settings, models: Models
) -> Shortlist:
    # They need scipy, which is slow to load.
    from storysofar.engine.summarising.baselines import SUMMARISERS

    pool = papers_candidates(day, sifted)
    texts = [statement.sentence.text for statement in pool]
    summariser = SUMMARISERS[settings.parsed_method.summariser]
    order = summariser(texts, SHORTLIST, models.embed)[:SHORTLIST] if pool else []
    order.sort(key=lambda index: not has_keyword(texts[index], settings.keywords))
    best = [pool[index] for index in order]
    return Shortlist(
        tuple(CandidateLine(quoted(s, sifted.copies.get(s, ())), s.excerpt.version) for s in best)
    )


def papers_candidates(day: date, sifted: DeduplicatedSentences) -> list[SourcedSentence]:
    """As the papers date a sentence: by any day that it names, or else by its publication."""
    about = [s for s in sifted.statements if day in (s.sentence.days or [s.excerpt.day])]
    return _prominent([s for s in about if stands_alone(s.sentence.text)] or about)


def candidates(
    day: date,
    sifted: DeduplicatedSentences,
    standing: Callable[[SourcedSentence], _Standing] | None = None,
) -> list[SourcedSentence]:
    """The titles, and the statements that report no other day's event.

    Those that show signs of a fault are left out where there are enough without.
    """
    standings = list(map(standing or partial(_standing, day), sifted.statements))
    least = _Standing.ALONE if standings.count(_Standing.ALONE) >= SHORTLIST else _Standing.ABOUT
    titles = {a.title.sentence.text: a.title for a in reversed(sifted.originals) if a.title}
    statements = compress(sifted.statements, map(least.__le__, standings))
    return _prominent([*statements, *titles.values()])


def _standing(day: date, statement: SourcedSentence) -> _Standing:
    sentence = statement.sentence
    if sentence.days and day not in sentence.days and sentence.event_day:
        return _Standing.ELSEWHERE
    return _Standing.ALONE if stands_alone(sentence.text) else _Standing.ABOUT


def _prominent(pool: list[SourcedSentence]) -> list[SourcedSentence]:
    if len(pool) > MAX_CANDIDATES:
        pool.sort(key=lambda statement: statement.sentence.text)
        pool.sort(key=lambda statement: statement.sentence.position)
    return pool[:MAX_CANDIDATES]


class Shortlister:
    """The default summariser, for one day. It weighs again only if the candidates have changed."""

    def __init__(self, day: date, keywords: tuple[str, ...], models: Models) -> None:
        self._day, self._models = day, models
        self._features = SentenceFeatures(day, keywords)
        self._pool: list[SourcedSentence] = []
        self._best: tuple[list[_Weighed], list[_Weighed], float] = [], [], 0.0
        self._standing = cache(partial(_standing, day))
        self._quote = cache(quoted)

    def of(self, sifted: DeduplicatedSentences) -> Shortlist:
        if (pool := candidates(self._day, sifted, self._standing)) != self._pool:
            self._pool, self._best = pool, self._weigh(pool) if pool else ([], [], 0.0)

        def candidate(weighed: _Weighed) -> CandidateLine:
            statement, weight, echo = weighed
            excerpt, tells = statement.excerpt, statement.sentence.tells_of(self._day)
            copies = sifted.copies.get(statement)
            quote = quoted(statement, copies) if copies else self._quote(statement)
            return CandidateLine(quote, excerpt.version, weight, tells, excerpt.gist, echo)

        sentences, titles, agreement = self._best
        return Shortlist(tuple(map(candidate, sentences)), tuple(map(candidate, titles)), agreement)

    def _weigh(self, pool: list[SourcedSentence]) -> tuple[list[_Weighed], list[_Weighed], float]:
        day, features = self._day, self._features.of(pool)
        weights = weighted_sum(features, self._models.sentence_weights).round(PLACES)
        weights[[_leads_with_deaths(day, statement) for statement in pool]] += DEATHS
        order, words = best_first(weights), self._features.words(pool)
        marked = np.flatnonzero(features["title"]).tolist()
        titles = {index for index in marked if pool[index].sentence is pool[index].excerpt.title}

        def best(indexes: Iterable[int], most: int) -> list[_Weighed]:
            some = islice(indexes, most)
            return [
                _Weighed(pool[n], float(weights[n]), echo_of(n, pool, words, day)) for n in some
            ]

        agreement = float(features["shared_phrases"].max())
        sentences = best(filterfalse(titles.__contains__, order), SHORTLIST)
        return sentences, best(filter(titles.__contains__, order), HEADLINES), agreement


def _leads_with_deaths(day: date, statement: SourcedSentence) -> bool:
    sentence = statement.sentence
    leads = sentence.position == 0 and statement.excerpt.day == day
    return leads and has_deaths(sentence.text)
