"""Deciding in which section of a story's page each line stands, so that it is read only once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from storysofar.engine.domain.timeline_types import Development, Timeline
from storysofar.formats.exports import labels

# A timeline of no more entries than this is in sight from the top of the page.
SHORT_TIMELINE = 3
# site.css shows this many lines of "Latest" until the reader asks for more.
LINES_IN_SIGHT = 8

Thread = Sequence[Development]  # the line that is shown, and then those that are folded under it


@dataclass(frozen=True, slots=True)
class PageSections:
    points: list[Thread]
    latest: list[Thread]
    # The texts that an entry need not repeat, each with the id of the list that has it.
    above: Mapping[str, str] = field(default_factory=dict)


def arrange(timeline: Timeline, threads: Sequence[Thread], *, each_once: bool) -> PageSections:
    """A line stands in the first section that has it, except on a page so short that it is all
    in sight. There the timeline keeps its lines, and "Latest" has the rest."""
    if not each_once:
        every = [[each] for each in labels.key_points(timeline)]
        return PageSections(list(every), list(threads))
    in_entries = {quote.text for entry in timeline.entries for quote in entry.lines}
    adds = any(each.pinned or each.text not in in_entries for each in labels.key_points(timeline))
    is_short = len(timeline.entries) <= SHORT_TIMELINE and not adds
    points = () if is_short else timeline.key_points
    taken = in_entries if is_short else {each.text for each in points}
    folds = {first.text: [e for e in rest if e.text not in taken] for first, *rest in threads}
    latest = [[first, *folds[first.text]] for first, *_ in threads if first.text not in taken]
    above = {first.text: "latest" for first, *_ in latest[:LINES_IN_SIGHT]}
    above |= {each.text: "key-points" for each in points}
    folded = [[each, *folds.get(each.text, ())] for each in points]
    return PageSections(list(folded), list(latest), above)
