"""The lines of a published timeline, each beside the stored candidate that it was made from."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from storysofar.engine.domain.alert_types import LineKind
from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.timeline_types import Quote, Timeline, reported_at
from storysofar.engine.editorial.edited_story import EditedStory


class ShownLine(NamedTuple):
    kind: LineKind
    day: date
    quote: Quote
    importance: float | None = 0.0  # None under a method that grades nothing
    is_pinned: bool = False


def shown_lines(timeline: Timeline) -> Iterator[ShownLine]:
    """The entries' lines, then the key points, then the latest. One line may be in all three."""
    for entry in timeline.entries:
        first, *others = entry.sentences
        yield ShownLine("entry", entry.date, first, entry.importance)
        yield from (ShownLine("entry", entry.date, quote) for quote in others)
    for point in timeline.key_points:
        day = reported_at(point).date()
        yield ShownLine("key-point", day, point, point.importance, point.pinned)
    for line in reversed(timeline.latest.sentences):
        yield ShownLine("latest", reported_at(line).date(), line)


def original_text(story: EditedStory, quote: Quote) -> str:
    """The line in its article's words, which no rewording changes."""
    return story.edits.original(quote.text) if quote.edited else quote.text


def candidate_for(story: EditedStory, day: date, quote: Quote) -> CandidateLine | None:
    """The line as the day's digest has it, unless it has left that or is withdrawn."""
    text, digest = original_text(story, quote), story.digests.get(day)
    for each in digest.candidates if digest else ():
        if each.quote.text == text and each.quote.article_id == quote.article_id:
            return None if story.withdrawals.has_line(each) else each
    return None
