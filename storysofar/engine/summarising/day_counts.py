"""A day's votes and its other counts, to which each article adds a share that can be taken back."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from heapq import nlargest
from itertools import chain, islice

from storysofar.engine.domain.day_digest import DayReference
from storysofar.engine.language import CALENDAR_TERMS, distinct_terms, has_keyword
from storysofar.engine.similarity.sentence_analysis import KeywordTest
from storysofar.engine.summarising.copy_deduplication import Originality
from storysofar.engine.summarising.period_excerpts import ArticleSentences, SourcedSentence

# A day's articles agree on few terms; the rest would only swell its digest.
TERMS_A_DAY = 60


class DayCounts:
    def __init__(self, day: date, keywords: tuple[str, ...]) -> None:
        self._day, self._keywords, self._has_keyword = day, keywords, KeywordTest(keywords)
        self.reports = 0
        self._references: dict[date, DayReference] = {}
        self._terms = Counter[str]()
        # The terms of the day's own articles.
        self._openings: dict[ArticleSentences, list[str]] = {}

    @property
    def published(self) -> int:
        return len(self._openings)

    def count(self, added: Originality, sign: int) -> None:
        """Add the article's share, or take it back if `sign` is -1."""
        excerpt = added.article.excerpt
        if excerpt.day == self._day:
            self._count_terms(added.article, sign)
        if added.voting is None:
            return
        if (excerpt.news_day or excerpt.day) == self._day:
            is_on_topic = not self._keywords or has_keyword(excerpt.gist.opening, self._keywords)
            self.reports += sign * is_on_topic
        if naming := [each for each in added.voting if self._day in each.sentence.days]:
            self._count_vote(excerpt.day, naming, sign)

    def references(self) -> tuple[DayReference, ...]:
        return tuple([each for _, each in sorted(self._references.items()) if each.articles])

    def subject(self, articles: Iterable[ArticleSentences]) -> tuple[tuple[str, int], ...]:
        """The terms that most of the day's articles open with, and how many have each.

        Of those that only one has, it takes the earliest of the `articles`.
        """
        least = max(min(nlargest(TERMS_A_DAY, self._terms.values()), default=0), 2)
        shared = sorted([(-n, term) for term, n in self._terms.items() if n >= least])
        articles = articles if self._openings else ()
        openings = chain.from_iterable(self._openings.get(each, ()) for each in articles)
        lone = ((term, 1) for term in openings if self._terms[term] == 1)
        return tuple(islice(chain(((term, -n) for n, term in shared), lone), TERMS_A_DAY))

    def _count_terms(self, article: ArticleSentences, sign: int) -> None:
        if sign < 0:
            self._terms.subtract(self._openings.pop(article))
            return
        terms = distinct_terms(article.excerpt.gist.opening)
        self._openings[article] = [t for t in terms if t not in CALENDAR_TERMS and not t.isdigit()]
        self._terms.update(self._openings[article])

    def _count_vote(self, origin: date, naming: list[SourcedSentence], sign: int) -> None:
        telling = [
            each
            for each in naming
            if each.sentence.tells_of(self._day) and not each.analysis.is_boilerplate
        ]
        is_on_topic = any(
            not self._keywords or self._has_keyword(e.sentence.text, e.analysis) for e in telling
        )
        old = self._references.get(origin) or DayReference(origin, 0, 0, 0)
        self._references[origin] = DayReference(
            origin,
            old.articles + sign,
            old.sentences + sign * len(naming),
            old.on_topic + sign * is_on_topic,
            old.in_passing + sign * (not telling),
        )
