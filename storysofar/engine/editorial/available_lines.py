"""The lines of a story that have not been withdrawn, whether or not they are shown."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.decision_log import ApprovalState
from storysofar.engine.domain.text_normalising import wording
from storysofar.engine.domain.timeline_types import Entry, Quote, line_id, without_lines
from storysofar.engine.editorial.edits_to_overrides import EditEffects
from storysofar.engine.editorial.hidden_or_rejected import HiddenOrRejectedCheck
from storysofar.engine.editorial.withdrawal_checks import WithdrawalChecker

DayLine = tuple[date, Quote]


@dataclass(frozen=True, slots=True)
class AvailableLines:
    """Looks up a story's lines. All are in their articles' words, apart from editors' posts."""

    digests: Mapping[date, DayDigest]
    edits: EditEffects
    verdicts: ApprovalState
    withdrawals: WithdrawalChecker
    vetoes: HiddenOrRejectedCheck

    def of_day(self, day: date) -> Iterator[Quote]:
        """Every line that the day's entry or log could be given now, best first."""
        digest = self.digests.get(day) or DayDigest(day)
        for each in chain(digest.shortlist, digest.developments, digest.headlines):
            if not self.withdrawals.has_line(each):
                yield each.quote
        yield from self.edits.overrides.posts.get(day, ())

    def choices(self, day: date) -> list[Quote]:
        """The sentences that an editor may pick for the day's entry, best first."""
        return list(dict.fromkeys(quote for quote in self.of_day(day) if not quote.edited))

    def __iter__(self) -> Iterator[Quote]:
        """Each day's lines, newest first, and then any others that were approved or picked."""
        overrides, verdicts = self.edits.overrides, self.verdicts
        for day in sorted({*self.digests, *overrides.posts}, reverse=True):
            yield from self.of_day(day)
        chosen = chain(
            *(entry.lines for entry in verdicts.entries.values()),
            *(log.values() for log in verdicts.log_lines.values()),
            *overrides.entries.values(),
        )
        quoted = [quote for quote in chosen if not quote.edited]
        withdrawn = self.withdrawals.of_quotes(quoted)
        yield from (quote for quote in quoted if quote not in withdrawn)

    def find(self, shown: str) -> Quote | None:
        """The line that readers see in these words, or else in other punctuation or capitals."""
        text = self.edits.original(shown)
        alike = [quote for quote in self if wording(quote.text) == wording(text)]
        return min(alike, key=lambda quote: quote.text != text, default=None)

    def current(self, lines: list[DayLine]) -> dict[DayLine, Quote]:
        """Each saved line that is not withdrawn or hidden, with the outlets that carry it now."""
        known = {(day, _key(quote)): quote for day in dict(lines) for quote in self.of_day(day)}
        unknown = [quote for day, quote in lines if (day, _key(quote)) not in known]
        gone = {*self.withdrawals.of_quotes(unknown), *(each for each in unknown if each.edited)}
        return {
            (day, quote): known.get((day, _key(quote))) or replace(quote, also=())
            for day, quote in lines
            if quote not in gone and not self.vetoes.is_hidden(quote)
        }

    def current_entries(self, entries: Iterable[Entry]) -> dict[date, Entry]:
        """Apply `current` to saved entries. One that has lost all its sentences is left out."""
        entries = list(entries)
        current = self.current([(entry.date, quote) for entry in entries for quote in entry.lines])

        def updated(entry: Entry) -> Entry | None:
            day = entry.date
            kept = without_lines(entry, lambda quote: (day, quote) not in current)
            return kept and replace(
                kept,
                sentences=tuple(current[day, quote] for quote in kept.sentences),
                headline=kept.headline and current[day, kept.headline],
            )

        return {entry.date: entry for entry in map(updated, entries) if entry}

    def as_reported(self, entry: Entry) -> Entry:
        """The entry with its reworded lines back in their articles' words."""

        def original(quote: Quote) -> Quote:
            for text in self.edits.originals(quote.text) if quote.edited else ():
                for post in self.edits.overrides.posts.get(entry.date, ()):
                    if post.text == text:
                        return post
                found = replace(quote, text=text, edited=False, dates=())
                if not self.withdrawals.of_sources([found]):
                    return found
            return quote

        typed = {e.text for e in self.edits.all if e.day == entry.date and e.is_typed}
        if any(quote.edited and quote.text in typed for quote in entry.sentences):
            return entry
        headline = entry.headline and original(entry.headline)
        return replace(entry, sentences=tuple(map(original, entry.sentences)), headline=headline)


def _key(quote: Quote) -> object:
    """Return a line's identity. A post's ignores its credit, which it may lose."""
    return quote.text if quote.edited else line_id(quote)
