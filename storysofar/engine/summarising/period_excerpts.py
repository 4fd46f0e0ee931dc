"""A day's or a month's excerpts, kept from one summary to the next.

Statements and accounts are told apart by identity, which makes them cheap keys for whatever is
worked out from one of them.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from operator import attrgetter

from storysofar.engine.domain.edits import Bans
from storysofar.engine.domain.excerpt import Excerpt, Sentence, earliest_first
from storysofar.engine.similarity.bans import unbanned


@dataclass(slots=True, eq=False)
class SourcedSentence:
    """A sentence or title, in its article."""

    excerpt: Excerpt
    sentence: Sentence


class ArticleSentences:
    """An article's statements under the period, or some of them."""

    __slots__ = ("excerpt", "order", "statements", "title")

    def __init__(
        self,
        excerpt: Excerpt,
        statements: tuple[SourcedSentence, ...],
        title: SourcedSentence | None,
    ) -> None:
        self.excerpt, self.statements, self.title = excerpt, statements, title
        self.order = earliest_first(excerpt)

    def only(self, statements: tuple[SourcedSentence, ...]) -> "ArticleSentences":
        return ArticleSentences(self.excerpt, statements, self.title)


def account_of(excerpt: Excerpt) -> ArticleSentences:
    statements = tuple([SourcedSentence(excerpt, sentence) for sentence in excerpt.sentences])
    title = SourcedSentence(excerpt, excerpt.title) if excerpt.title else None
    return ArticleSentences(excerpt, statements, title)


def in_order(accounts: Iterable[ArticleSentences]) -> list[ArticleSentences]:
    return sorted(accounts, key=attrgetter("order"))


class PeriodExcerpts:
    def __init__(self, bans: Bans) -> None:
        self._bans = bans
        self._excerpts: dict[str, Excerpt] = {}
        self._accounts: dict[str, ArticleSentences] = {}
        self.characters = 0  # of every excerpt that it has held, since their notes are never shed
        self._departed = 0

    def __len__(self) -> int:
        return len(self._excerpts)

    @property
    def is_worn(self) -> bool:
        """Whether it has lost more excerpts than it holds, and had better be made again."""
        return self._departed > len(self)

    def update(self, excerpts: Iterable[Excerpt], of: Collection[str] | None = None) -> None:
        """These are now all that it has `of` some articles, or by default of any."""
        given = {excerpt.article_id: excerpt for excerpt in excerpts}
        for id in list(self._excerpts) if of is None else of:
            if id in self._excerpts and self._excerpts[id] != given.get(id):
                del self._excerpts[id]
                self._accounts.pop(id, None)
                self._departed += 1
        new = {id: excerpt for id, excerpt in given.items() if id not in self._excerpts}
        self._excerpts |= new
        self._accounts |= {e.article_id: account_of(e) for e in unbanned(new.values(), self._bans)}
        self.characters += sum(each.characters for each in new.values())

    def accounts(self) -> list[ArticleSentences]:
        """Earliest first, less what is banned."""
        return in_order(self._accounts.values())
