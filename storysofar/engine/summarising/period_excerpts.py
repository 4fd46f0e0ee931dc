"""A day's excerpts, kept from one summary to the next.

`SourcedSentence` and `ArticleSentences` compare by identity, which makes them cheap cache keys.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from operator import attrgetter

from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt, Sentence, earliest_first
from storysofar.engine.similarity.ban_matching import unbanned


@dataclass(slots=True, eq=False)
class SourcedSentence:
    """A sentence or title, in its article."""

    excerpt: Excerpt
    sentence: Sentence


class ArticleSentences:
    """The sentences of one article that are filed under the period, or some of them."""

    __slots__ = ("_subsets", "excerpt", "order", "sentences", "title")

    def __init__(
        self,
        excerpt: Excerpt,
        sentences: tuple[SourcedSentence, ...],
        title: SourcedSentence | None,
    ) -> None:
        self.excerpt, self.sentences, self.title = excerpt, sentences, title
        self.order = earliest_first(excerpt)
        self._subsets: dict[tuple[SourcedSentence, ...], ArticleSentences] = {}

    def only(self, sentences: tuple[SourcedSentence, ...]) -> "ArticleSentences":
        """The same subset is always the same object, since caches key on it."""
        if sentences not in self._subsets:
            self._subsets[sentences] = ArticleSentences(self.excerpt, sentences, self.title)
        return self._subsets[sentences]


def sentences_of(excerpt: Excerpt) -> ArticleSentences:
    sentences = tuple([SourcedSentence(excerpt, sentence) for sentence in excerpt.sentences])
    title = SourcedSentence(excerpt, excerpt.title) if excerpt.title else None
    return ArticleSentences(excerpt, sentences, title)


def in_order(articles: Iterable[ArticleSentences]) -> list[ArticleSentences]:
    return sorted(articles, key=attrgetter("order"))


class PeriodExcerpts:
    def __init__(self, bans: Bans) -> None:
        self._bans = bans
        self._excerpts: dict[str, Excerpt] = {}
        self._articles: dict[str, ArticleSentences] = {}
        self.characters = 0  # removed excerpts count too, since what was cached for them stays
        self._removed = 0

    def __len__(self) -> int:
        return len(self._excerpts)

    @property
    def needs_rebuilding(self) -> bool:
        """Whether more excerpts have left than remain, so that a new one would free memory."""
        return self._removed > len(self)

    def update(self, excerpts: Iterable[Excerpt], of: Collection[str] | None = None) -> None:
        """Replace the excerpts `of` the articles with these ids, or by default of all."""
        given = {excerpt.article_id: excerpt for excerpt in excerpts}
        for id in list(self._excerpts) if of is None else of:
            if id in self._excerpts and self._excerpts[id] != given.get(id):
                del self._excerpts[id]
                self._articles.pop(id, None)
                self._removed += 1
        new = {id: excerpt for id, excerpt in given.items() if id not in self._excerpts}
        self._excerpts |= new
        self._articles |= {
            e.article_id: sentences_of(e) for e in unbanned(new.values(), self._bans)
        }
        self.characters += sum(each.characters for each in new.values())

    def articles(self) -> list[ArticleSentences]:
        """Each article's sentences, earliest article first, less what is banned."""
        return in_order(self._articles.values())
