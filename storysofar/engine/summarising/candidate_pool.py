"""The bounded set of a day's sentences and titles from which its shortlist is drawn."""

import struct
from array import array
from bisect import bisect_left, bisect_right
from datetime import date
from itertools import count

import numpy as np

from storysofar.engine.domain.excerpt import Sentence
from storysofar.engine.language import has_deaths
from storysofar.engine.similarity.sentence_analysis import KeywordTest
from storysofar.engine.summarising.copy_deduplication import Originality
from storysofar.engine.summarising.period_excerpts import (
    EARLIEST_FIRST,
    ArticleSentences,
    SourcedSentence,
)
from storysofar.engine.summarising.sentence_features import Candidates

# More candidates than this tell the summariser nothing new.
MAX_CANDIDATES = 400
# Flawed sentences are left out where there are this many clean ones.
ENOUGH_CLEAN = 15

# A candidate's precedence is one number. Its high bits are its flaw and its place in its article.
_FLAWED, _PLACE = 2**62, 2**40
_ROW = struct.Struct(f"{len(Candidates.FACTS)}d")


class CandidatePool:
    """The day's titles, and its sentences that report no other day's event.

    Of too many, it takes those that come earliest in their articles, and then goes by a hash of
    their words. So the choice depends on content alone, and one more article seldom changes it.
    """

    def __init__(self, day: date, keywords: tuple[str, ...]) -> None:
        self._day, self._has_keyword = day, KeywordTest(keywords)
        # Earliest first, with each one's precedence and row of facts.
        self._all: list[SourcedSentence] = []
        self._precedence, self._facts = array("q"), bytearray()
        self._titles: dict[str, SourcedSentence] = {}
        self._numbers = count()  # to tell articles apart

    def add(self, added: Originality) -> None:
        article, title = added.article, added.article.title
        new = [each for each in added.new if not self._reports_another_day(each.sentence)]
        precedence = [_precedence(e) + (not e.analysis.stands_alone) * _FLAWED for e in new]
        if title and added.voting is not None and title.sentence.text not in self._titles:
            self._titles[title.sentence.text] = title
            new.append(title)
            precedence.append(_precedence(title))
        at = bisect_left(self._all, article.order, key=EARLIEST_FIRST)
        self._all[at:at], self._precedence[at:at] = new, array("q", precedence)
        number, lag = next(self._numbers), (article.excerpt.day - self._day).days
        rows = [self._row(each, number, lag) for each in new]
        self._facts[at * _ROW.size : at * _ROW.size] = b"".join(rows)

    def remove(self, article: ArticleSentences) -> None:
        if article.title and self._titles.get(text := article.title.sentence.text) is article.title:
            del self._titles[text]
        start = bisect_left(self._all, article.order, key=EARLIEST_FIRST)
        end = bisect_right(self._all, article.order, start, key=EARLIEST_FIRST)
        del self._all[start:end], self._precedence[start:end]
        del self._facts[start * _ROW.size : end * _ROW.size]

    def chosen(self) -> Candidates:
        """Earliest first."""
        precedence = np.array(self._precedence)
        clean = int(np.count_nonzero(precedence < _FLAWED))
        fit = clean if clean - len(self._titles) >= ENOUGH_CLEAN else len(precedence)
        last = np.partition(precedence, n - 1)[n - 1] if (n := min(fit, MAX_CANDIDATES)) else 0
        places = (precedence <= last).nonzero()[0]
        facts = np.frombuffer(self._facts).reshape(-1, len(Candidates.FACTS))[places]
        return Candidates([self._all[place] for place in places.tolist()], facts)

    def _reports_another_day(self, sentence: Sentence) -> bool:
        return bool(sentence.days and self._day not in sentence.days and sentence.event_day)

    def _row(self, sourced: SourcedSentence, article: int, lag: int) -> bytes:
        sentence, days = sourced.sentence, sourced.sentence.days
        return _ROW.pack(
            article,
            sentence.position,
            lag,
            self._has_keyword(sentence.text, sourced.analysis),
            sentence.is_title,
            sentence is sourced.excerpt.title,
            bool(days) and sentence.tells_of(self._day),
            bool(days) and self._day not in days,
            len(days) > 1,
            sentence.position == lag == 0 and has_deaths(sentence.text),
        )


def _precedence(sourced: SourcedSentence) -> int:
    return sourced.sentence.position * _PLACE + sourced.analysis.copy_keys.key % _PLACE
