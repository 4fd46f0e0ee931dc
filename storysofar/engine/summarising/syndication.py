"""Finding copies among a day's or a month's own sentences, so that a wire report counts once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.similarity.copies import CopyIndex
from storysofar.engine.summarising.period_excerpts import (
    ArticleSentences,
    SourcedSentence,
    account_of,
    in_order,
)

MAX_OUTLETS = 100


@dataclass(frozen=True, slots=True)
class DeduplicatedSentences:
    statements: list[
        SourcedSentence
    ]  # the distinct ones, each from the earliest article that had it
    originals: list[ArticleSentences]  # what is original in each article that has a vote
    copies: dict[SourcedSentence, list[SourcedSentence]]  # whole, in other articles, earliest first


def quoted(statement: SourcedSentence, copies: Sequence[SourcedSentence] = ()) -> Quote:
    excerpt = statement.excerpt
    quote = excerpt.quote(statement.sentence)
    outlets = dict.fromkeys(copy.excerpt.source for copy in copies)
    others = [outlet for outlet in outlets if outlet and outlet != excerpt.source]
    return replace(quote, also=tuple(others[:MAX_OUTLETS])) if others else quote


class SyndicationFilter:
    """Sifts one period again and again. What has not changed keeps its identity."""

    def __init__(self) -> None:
        self._only = cache(ArticleSentences.only)

    def sift(self, ordered: Sequence[ArticleSentences]) -> DeduplicatedSentences:
        """From accounts, earliest first.

        An article has no vote if half of its sentences here are copies, or half of its opening
        ones are. So a wire story is one vote, though each outlet has touched up its lead.
        """
        sifted, known, openings = (
            DeduplicatedSentences([], [], {}),
            CopyIndex[SourcedSentence](),
            set[int](),
        )
        for account in ordered:
            own = []
            for statement in account.statements:
                if not (original := known.original_of(statement.sentence.text)):
                    known.add(statement.sentence.text, statement)
                    sifted.statements.append(statement)
                    own.append(statement)
                elif original.value.excerpt is account.excerpt:
                    own.append(statement)
                elif original.is_whole:
                    sifted.copies.setdefault(original.value, []).append(statement)
            checksums = account.excerpt.checksums
            if not checksums or 2 * len(openings.intersection(checksums)) < len(checksums):
                if len(own) == len(account.statements):
                    sifted.originals.append(account)
                elif 2 * len(own) > len(account.statements):
                    sifted.originals.append(self._only(account, tuple(own)))
            openings.update(checksums)
        return sifted


def sift(excerpts: Iterable[Excerpt]) -> DeduplicatedSentences:
    """Just once."""
    return SyndicationFilter().sift(in_order(map(account_of, excerpts)))
