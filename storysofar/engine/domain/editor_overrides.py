"""What editors' decisions require of the engine as it chooses days and lines."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.timeline_types import Entry, Q, Quote


@dataclass(frozen=True, slots=True)
class EditorOverrides:
    hidden: frozenset[date] = frozenset()
    pinned: frozenset[date] = frozenset()
    entries: Mapping[date, tuple[Quote, ...]] = field(default_factory=dict)  # written or picked
    posts: Mapping[date, Sequence[Quote]] = field(default_factory=dict)
    key_points: frozenset[str] = frozenset()  # the `wording` of each pinned line
    rewordings: Mapping[str, str] = field(default_factory=dict)  # by the article's exact words
    # For each line, what its words for a day really mean; None if they are to have no note.
    notes: Mapping[str, Mapping[str, date | None]] = field(default_factory=dict)
    allows: Callable[[CandidateLine], bool] | None = None  # None if every line is allowed

    def is_typed(self, day: date) -> bool:
        """Whether the day's entry is in an editor's own words."""
        return day in self.entries and self.entries[day][0].edited

    def reworded(self, quote: Q) -> Q:
        """The quote with any mended notes, and in an editor's words if one has reworded it."""
        quote, words = self.with_notes(quote), self.rewordings.get(quote.text, quote.text)
        if words == quote.text:
            return quote
        kept = (
            each
            for each in quote.dates
            if words.count(each.text) == quote.text.count(each.text) == 1
        )
        starts = ((each, words.index(each.text)) for each in kept)
        dates = tuple(replace(each, start=at, end=at + len(each.text)) for each, at in starts)
        return replace(quote, text=words, edited=True, also=(), dates=dates)

    def with_notes(self, quote: Q) -> Q:
        if not (mended := self.notes.get(quote.text)):
            return quote
        dates = []
        for each in quote.dates:
            if each.text not in mended and "" not in mended:
                dates.append(each)
            elif day := mended.get(each.text, mended.get("")):
                dates.append(replace(each, value=day, sure=True))
        return replace(quote, dates=tuple(dates))

    def reworded_entry(self, entry: Entry) -> Entry:
        if not (self.rewordings or self.notes):
            return entry
        sentences = entry.sentences
        if not self.is_typed(entry.date):
            sentences = tuple(map(self.reworded, sentences))
        headline = entry.headline and self.reworded(entry.headline)
        return replace(entry, sentences=sentences, headline=headline)


NO_OVERRIDES = EditorOverrides()
