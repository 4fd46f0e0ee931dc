"""Taking an article's words out of past revisions, edits, approvals and digests."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from storysofar.engine.domain.approvals import Approved
from storysofar.engine.domain.article import Article
from storysofar.engine.domain.digest import C, DayDigest
from storysofar.engine.domain.edits import Edit, LogEntry, wording
from storysofar.engine.domain.timeline import Entry, Q, Quote, Timeline
from storysofar.engine.english.cleaning.clutter import body_sentences, title_sentence
from storysofar.engine.english.words import terms

ERASED = "(erased)"
# A shorter run of words says nothing of where it came from.
FEWEST_WORDS = 5

Gone = Callable[[Quote], bool]


@dataclass(frozen=True, slots=True)
class Erasure:
    article_id: str
    sentences: frozenset[str]  # the wording of those that no other article has

    def takes(self, quote: Quote) -> bool:
        return quote.article_id == self.article_id or (quote.edited and self.holds(quote.text))

    def holds(self, text: str) -> bool:
        """Whether the text has one of the sentences in it, or is cut from one."""
        words = wording(text)
        # The log joins the lines of one verdict.
        parts = {words, *map(wording, re.split(" [|/] ", text))}
        return not self.sentences.isdisjoint(parts) or any(
            _is_within(words, each) or _is_within(each, words) for each in self.sentences
        )

    def reaches(self, edit: Edit) -> bool:
        """An editor's own words go too, if they rest on the article."""
        quotes = edit.kind != "ban-source" and any(map(self.holds, (edit.text, edit.replaces)))
        return quotes or any(map(self.takes, edit.credits))

    def with_words_of(self, edits: Iterable[Edit]) -> "Erasure":
        own = (edit for edit in edits if edit.kind not in ("approve", "reject"))
        reached = {wording(edit.text) for edit in own if self.reaches(edit)}
        return replace(self, sentences=self.sentences | reached - {""})

    def from_log(self, entry: LogEntry) -> LogEntry:
        """Who did what, and when, stays."""
        if not self.reaches(entry.edit):
            return entry
        return replace(entry, edit=replace(entry.edit, text=ERASED, replaces="", credits=()))

    def from_approved(self, approved: Approved) -> Approved:
        return replace(
            approved_without(approved, self.takes),
            reworded=tuple(edit for edit in approved.reworded if not self.reaches(edit)),
            rejected=tuple(text for text in approved.rejected if not self.holds(text)),
        )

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
    """Past the cache, which is for sentences."""
    return wording.__wrapped__(f"{article.title} {article.text}")


def quotes_in(timeline: Timeline) -> Iterator[Quote]:
    for entry in (*timeline.entries, *timeline.upcoming):
        yield from entry.lines
    yield from (*timeline.latest.sentences, *timeline.key_points)


def approved_without(approved: Approved, gone: Gone) -> Approved:
    entries = _entries([approved.entry] if approved.entry else [], gone)
    return replace(approved, entry=next(iter(entries), None), log=_kept(approved.log, gone))


def _entries(entries: Iterable[Entry], gone: Gone) -> tuple[Entry, ...]:
    def without(entry: Entry) -> Entry:
        # A headline says what the first sentence does, so it falls with it.
        headline = None if any(map(gone, entry.lines[:2])) else entry.headline
        return replace(entry, sentences=_kept(entry.sentences, gone), headline=headline)

    return tuple(entry for entry in map(without, entries) if entry.sentences)


def _kept(quotes: Iterable[Q], gone: Gone) -> tuple[Q, ...]:
    return tuple(quote for quote in quotes if not gone(quote))


def _is_within(part: str, whole: str) -> bool:
    return part in whole and part.count(" ") >= FEWEST_WORDS - 1
