"""A published revision at a shorter length, or in a narrower window."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date

from storysofar.engine.domain.settings import Settings, ViewOptions
from storysofar.engine.domain.timeline_types import Development, LatestNews, Timeline, reported_at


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
    return within(replace(published, entries=tuple(shortened)), view)


def within(timeline: Timeline, view: ViewOptions) -> Timeline:
    """Leave out the key points, latest news, logs and upcoming days outside the window."""
    asked = Settings().with_options(**view)
    start, end = asked.start or date.min, asked.end or date.max

    def held(lines: Iterable[Development]) -> tuple[Development, ...]:
        return tuple(line for line in lines if start <= reported_at(line).date() <= end)

    newest = timeline.latest.date
    is_current = newest is None or start <= newest <= end
    return replace(
        timeline,
        key_points=held(timeline.key_points),
        latest=LatestNews(newest, held(timeline.latest.sentences)) if is_current else LatestNews(),
        logs=tuple(log for log in timeline.logs if start <= log.date <= end),
        upcoming=tuple(entry for entry in timeline.upcoming if start <= entry.date <= end),
    )
