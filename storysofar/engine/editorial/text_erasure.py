"""Taking an article's words out of past revisions, editors' decisions and digests."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse

from storysofar.engine.domain.day_digest import C, DayDigest
from storysofar.engine.domain.decision_log import Decision
from storysofar.engine.domain.edit_types import Edit
from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import Entry, Q, Quote, Timeline, without_lines
from storysofar.engine.language import body_sentences, terms, title_sentence

ERASED = "(erased)"
# A shorter run of words is too common to be traced to one article.
FEWEST_WORDS = 5

Gone = Callable[[Quote], bool]


@dataclass(frozen=True, slots=True)
class TextErasure:
    article_id: str
    sentences: frozenset[str]  # the `wording` of the sentences that no other article has

    def takes(self, quote: Quote) -> bool:
        return quote.article_id == self.article_id or (quote.edited and self.holds(quote.text))

    def holds(self, text: str) -> bool:
        """Whether the text has one of the sentences in it, or is cut from one."""
        words = wording(text)
        # A verdict from an older release has all its lines in one text.
        parts = {words, *map(wording, re.split(" [|/] ", text))}
        return not self.sentences.isdisjoint(parts) or any(
            _is_within(words, each) or _is_within(each, words) for each in self.sentences
        )

    def reaches(self, edit: Edit) -> bool:
        """Whether the edit quotes the article, or is an editor's own words that rest on it."""
        quotes = edit.kind != "ban-source" and any(map(self.holds, (edit.text, edit.replaces)))
        return quotes or any(map(self.takes, edit.credits))

    def with_words_of(self, edits: Iterable[Edit]) -> "TextErasure":
        """Return this erasure, extended to the words that editors wrote from the article."""
        own = (edit for edit in edits if edit.kind not in ("approve", "reject"))
        reached = {wording(edit.text) for edit in own if self.reaches(edit)}
        return replace(self, sentences=self.sentences | reached - {""})

    def from_decision(self, decision: Decision) -> Decision:
        """The decision without the article's words. Who did what, and when, stays."""
        if self.reaches(decision.edit):
            blank = replace(decision.edit, text=ERASED, replaces="", credits=())
            decision = replace(decision, edit=blank, void=True)
        rejected = tuple(
            replace(each, sentences=tuple(filterfalse(self.holds, each.sentences)))
            for each in decision.rejected
        )
        return replace(without_approved_lines(decision, self.takes), rejected=rejected)

    def from_timeline(self, timeline: Timeline) -> Timeline:
        latest = replace(timeline.latest, sentences=_kept(timeline.latest.sentences, self.takes))
        return replace(
            timeline,
            entries=_entries(timeline.entries, self.takes),
            upcoming=_entries(timeline.upcoming, self.takes),
            latest=latest,
            key_points=_kept(timeline.key_points, self.takes),
        )

    def from_digest(self, digest: DayDigest) -> DayDigest:
        def kept(candidates: tuple[C, ...]) -> tuple[C, ...]:
            return tuple(each for each in candidates if not self.takes(each.quote))

        own = set(terms(" ".join(self.sentences)))
        return replace(
            digest,
            subject=tuple((term, n) for term, n in digest.subject if n > 1 or term not in own),
            shortlist=kept(digest.shortlist),
            developments=kept(digest.developments),
            headlines=kept(digest.headlines),
        )


def sentences_of(article: Article) -> set[str]:
    body = (sentence for _, _, sentence in body_sentences(article.text))
    return {*map(wording, body), wording(title_sentence(article.title, article.source))} - {""}


def wording_of(article: Article) -> str:
    return wording(f"{article.title} {article.text}")


def quotes_in(timeline: Timeline) -> Iterator[Quote]:
    for entry in (*timeline.entries, *timeline.upcoming):
        yield from entry.lines
    yield from (*timeline.latest.sentences, *timeline.key_points)


def without_approved_lines(decision: Decision, gone: Gone) -> Decision:
    changes = (replace(e, new=e.new and without_lines(e.new, gone)) for e in decision.approved)
    return replace(decision, approved=tuple(changes))


def _entries(entries: Iterable[Entry], gone: Gone) -> tuple[Entry, ...]:
    return tuple(filter(None, (without_lines(entry, gone) for entry in entries)))


def _kept(quotes: Iterable[Q], gone: Gone) -> tuple[Q, ...]:
    return tuple(quote for quote in quotes if not gone(quote))


def _is_within(part: str, whole: str) -> bool:
    return part in whole and part.count(" ") >= FEWEST_WORDS - 1
