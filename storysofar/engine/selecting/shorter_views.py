"""A published revision at a shorter length, or in a narrower window."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.settings import Settings, ViewOptions
from storysofar.engine.domain.timeline_types import Timeline


def cut(
    published: Timeline, view: ViewOptions, best_first: Callable[[], Sequence[date]]
) -> Timeline:
    """As much of the revision as the view asks for, and nothing that is not in it."""
    asked = Settings().with_options(**view)
    start, end = asked.start or date.min, asked.end or date.max
    entries = [entry for entry in published.entries if start <= entry.date <= end]
    if isinstance(asked.dates, int) and asked.dates < len(entries):
        place = {day: place for place, day in enumerate(best_first())}
        entries.sort(
            key=lambda e: (not e.pinned, -(e.importance or 0), place.get(e.date, len(place)))
        )
        entries = sorted(entries[: asked.dates], key=lambda entry: entry.date)
    shortened = (replace(each, sentences=each.sentences[: asked.sentences]) for each in entries)
    return replace(published, entries=tuple(shortened))
