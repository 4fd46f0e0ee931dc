"""Finding copies among a day's or a month's own sentences, so that a wire report counts once."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.similarity.copy_detection import CopyIndex
from storysofar.engine.summarising.period_excerpts import (
    ArticleSentences,
    SourcedSentence,
    in_order,
    sentences_of,
)

MAX_OUTLETS = 100


@dataclass(frozen=True, slots=True)
class DeduplicatedSentences:
    sentences: list[SourcedSentence]  # each from the earliest article that had it
    originals: list[ArticleSentences]  # what is original in each article that has a vote
    copies: dict[SourcedSentence, list[SourcedSentence]]  # whole, in other articles, earliest first


def quoted(sourced: SourcedSentence, copies: Sequence[SourcedSentence] = ()) -> Quote:
    """The sentence as a quote, naming the other outlets that carried its `copies`."""
    excerpt = sourced.excerpt
    quote = excerpt.quote(sourced.sentence)
    outlets = dict.fromkeys(copy.excerpt.source for copy in copies)
    others = [outlet for outlet in outlets if outlet and outlet != excerpt.source]
    return replace(quote, also=tuple(others[:MAX_OUTLETS])) if others else quote


def deduplicate(ordered: Sequence[ArticleSentences]) -> DeduplicatedSentences:
    """Separate originals from copies, given the articles earliest first.

    An article has no vote if half of its sentences here are copies, or half of its opening ones
    are. So a wire story is one vote, though each outlet has touched up its lead.
    """
    deduplicated = DeduplicatedSentences([], [], {})
    known, openings = CopyIndex[SourcedSentence](), set[int]()
    for article in ordered:
        own = []
        for sourced in article.sentences:
            if not (original := known.original_of(sourced.sentence.text)):
                known.add(sourced.sentence.text, sourced)
                deduplicated.sentences.append(sourced)
                own.append(sourced)
            elif original.value.excerpt is article.excerpt:
                own.append(sourced)
            elif original.is_whole:
                deduplicated.copies.setdefault(original.value, []).append(sourced)
        checksums = article.excerpt.checksums
        if not checksums or 2 * len(openings.intersection(checksums)) < len(checksums):
            if len(own) == len(article.sentences):
                deduplicated.originals.append(article)
            elif 2 * len(own) > len(article.sentences):
                deduplicated.originals.append(article.only(tuple(own)))
        openings.update(checksums)
    return deduplicated


def deduplicate_excerpts(excerpts: Iterable[Excerpt]) -> DeduplicatedSentences:
    """For a caller that does not keep the period."""
    return deduplicate(in_order(map(sentences_of, excerpts)))
