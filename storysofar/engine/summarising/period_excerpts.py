"""A day's or month's excerpts, as the sentences and articles that summarising works on."""

from dataclasses import dataclass
from datetime import date
from operator import attrgetter

from storysofar.engine.domain.excerpt import Excerpt, Sentence, SentenceAnalysis, earliest_first
from storysofar.engine.similarity.sentence_analysis import analysis_of

# The sort key of a sentence or an article.
EARLIEST_FIRST = attrgetter("order")


@dataclass(slots=True, eq=False)
class SourcedSentence:
    """A sentence or title, in its article. It compares by identity."""

    excerpt: Excerpt
    order: tuple[float, date, str]  # its article's
    sentence: Sentence
    analysis: SentenceAnalysis


class ArticleSentences:
    """The sentences of one article that are filed under the period."""

    __slots__ = ("_keys", "excerpt", "order", "sentences", "title")

    def __init__(self, excerpt: Excerpt) -> None:
        order, title = earliest_first(excerpt), excerpt.title
        self.excerpt, self.order = excerpt, order
        self.sentences = [
            SourcedSentence(excerpt, order, e, analysis_of(e)) for e in excerpt.sentences
        ]
        self.title = SourcedSentence(excerpt, order, title, analysis_of(title)) if title else None
        self._keys: tuple[int, ...] | None = None

    def keys(self) -> tuple[int, ...]:
        """Two articles can affect each other only if they share one of these."""
        if self._keys is None:
            keys = set(self.excerpt.checksums)
            for sourced in filter(None, (*self.sentences, self.title)):
                key, words, cuts = sourced.analysis.copy_keys
                keys.update((key, words), dict(cuts))
            self._keys = tuple(keys)
        return self._keys
