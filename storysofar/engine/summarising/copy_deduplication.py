"""Finding copies among a day's or a month's own sentences, so that a wire report counts once."""

from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.similarity.ban_matching import unbanned
from storysofar.engine.similarity.copy_detection import CopyIndex
from storysofar.engine.summarising.period_excerpts import (
    EARLIEST_FIRST,
    ArticleSentences,
    SourcedSentence,
)

MAX_OUTLETS = 100


class Originality(NamedTuple):
    """What an article adds to those before it."""

    article: ArticleSentences
    new: list[SourcedSentence]  # those that no earlier sentence has said
    voting: list[SourcedSentence] | None  # those that no other article has; None if it has no vote
    copied: list[tuple[SourcedSentence, SourcedSentence]]  # each original, and its whole copy here
    checksums: list[int]  # those of its opening that no earlier article has


def quoted(sourced: SourcedSentence, copies: Sequence[SourcedSentence] = ()) -> Quote:
    """The sentence as a quote, naming the other outlets that carried its `copies`."""
    excerpt = sourced.excerpt
    quote = excerpt.quote(sourced.sentence)
    if not copies:
        return quote
    outlets = dict.fromkeys([copy.excerpt.source for copy in copies])
    others = [outlet for outlet in outlets if outlet and outlet != excerpt.source]
    return replace(quote, also=tuple(others[:MAX_OUTLETS]))


class DeduplicatedPeriod:
    """A period's articles, less what is banned, with the originals told from their copies.

    Each article is judged against those before it. So a change affects only the later articles
    that share a sentence with it, or with one of those, and just these are judged again.
    """

    def __init__(self, bans: Bans) -> None:
        self._bans = bans
        self.excerpts: dict[str, Excerpt] = {}  # by article, as they were given
        self.characters = 0
        self.articles: list[ArticleSentences] = []  # earliest first
        self.originality: dict[str, Originality] = {}  # by article
        # Whole, in other articles, earliest first.
        self.copies: dict[SourcedSentence, list[SourcedSentence]] = {}
        self._known, self._openings = CopyIndex[SourcedSentence](), set[int]()

    def in_order(self) -> list[Originality]:
        return [self.originality[each.excerpt.article_id] for each in self.articles]

    def update(
        self, excerpts: Iterable[Excerpt], of: Collection[str] | None = None
    ) -> tuple[list[Originality], list[Originality]]:
        """Replace the excerpts `of` the articles with these ids, or by default of all.

        Returns the judgements that were undone, latest first, and those made, earliest first.
        """
        given, held = {excerpt.article_id: excerpt for excerpt in excerpts}, self.excerpts
        replaced = [id for id in (held if of is None else of) if id in held]
        old = [held.pop(id) for id in replaced if held[id] != given.get(id)]
        new = [excerpt for id, excerpt in given.items() if id not in held]
        held |= {each.article_id: each for each in new}
        self.characters += sum(e.characters for e in new) - sum(e.characters for e in old)

        judged = (self.originality.get(each.article_id) for each in old)
        gone = [each.article for each in judged if each]
        added = list(map(ArticleSentences, unbanned(new, self._bans)))
        affected = self._affected_by(gone, added)
        undone = list(map(self._undo, sorted(gone + affected, key=EARLIEST_FIRST)[::-1]))
        return undone, list(map(self._judge, sorted(added + affected, key=EARLIEST_FIRST)))

    def _affected_by(
        self, gone: list[ArticleSentences], added: list[ArticleSentences]
    ) -> list[ArticleSentences]:
        if not (changed := gone + added):
            return []
        first = bisect_left(self.articles, min(e.order for e in changed), key=EARLIEST_FIRST)
        affected, later, leaving = [], self.articles[first:], set(gone)
        keys = set[int]().union(*(each.keys() for each in changed if later))
        for article in later:
            if not keys.isdisjoint(article.keys()) and article not in leaving:
                keys.update(article.keys())
                affected.append(article)
        return affected

    def _judge(self, article: ArticleSentences) -> Originality:
        """It has no vote if half of its sentences here are copies, or half of its opening ones.

        So a wire story is one vote, though each outlet has touched up its lead.
        """
        new, own, copied, known = [], [], [], self._known
        for sourced in article.sentences:
            if not (original := known.original_of(keys := sourced.analysis.copy_keys)):
                known.add(keys, sourced)
                new.append(sourced)
                own.append(sourced)
            elif original.value.excerpt is article.excerpt:
                own.append(sourced)
            elif original.is_whole:
                insort(self.copies.setdefault(original.value, []), sourced, key=EARLIEST_FIRST)
                copied.append((original.value, sourced))
        opening = article.excerpt.checksums
        unseen = [each for each in opening if each not in self._openings]
        self._openings.update(unseen)
        votes = _is_most(unseen, opening) and _is_most(own, article.sentences)
        insort(self.articles, article, key=EARLIEST_FIRST)
        judged = Originality(article, new, own if votes else None, copied, unseen)
        self.originality[article.excerpt.article_id] = judged
        return judged

    def _undo(self, article: ArticleSentences) -> Originality:
        del self.articles[bisect_left(self.articles, article.order, key=EARLIEST_FIRST)]
        judged = self.originality.pop(article.excerpt.article_id)
        for sourced in judged.new:
            self._known.remove(sourced.analysis.copy_keys, sourced)
            self.copies.pop(sourced, None)
        for original, copy in judged.copied:
            self.copies[original].remove(copy)
        self._openings.difference_update(judged.checksums)
        return judged


def deduplicate(excerpts: Iterable[Excerpt]) -> list[Originality]:
    """Earliest first, for a caller that does not keep the period."""
    return DeduplicatedPeriod(Bans()).update(excerpts)[1]


def _is_most(part: Sequence[object], whole: Sequence[object]) -> bool:
    return not whole or 2 * len(part) > len(whole)
