"""Comparing a new timeline with the last revision, to number it and list what changed."""

from collections.abc import Sequence
from dataclasses import replace

from storysofar.engine.domain.timeline_types import (
    Development,
    Entry,
    ListChanges,
    Quote,
    RevisionChanges,
    Timeline,
)


def next_revision(last: Timeline, fresh: Timeline, floor: int = 0) -> Timeline | None:
    """`fresh` numbered and compared with `last`, or None if a reader would see no difference.

    A `floor` above `last` means that readers hold a revision that the store has lost. The new one
    then takes that number, and all of it counts as new.
    """
    if floor > last.revision:
        last = Timeline(story=last.story, revision=floor - 1)
    elif _visible_parts(fresh) == _visible_parts(last):
        return None
    old = {entry.date: entry for entry in last.entries}
    new = {entry.date: entry for entry in fresh.entries}
    overtaken = {id for log in last.logs for id in log.superseded}
    changes = RevisionChanges(
        added=tuple(day for day in new if day not in old),
        changed=tuple(day for day in new if day in old and new[day] != old[day]),
        removed=tuple(day for day in old if day not in new),
        key_points=_list_changes(last.key_points, fresh.key_points),
        latest=_list_changes(last.latest.sentences, fresh.latest.sentences),
        logs=tuple(sorted({log.date for log in fresh.logs if log not in last.logs})),
        superseded=tuple(sorted({id for log in fresh.logs for id in log.superseded} - overtaken)),
    )
    return replace(fresh, story=last.story, revision=last.revision + 1, changes=changes)


def _visible_parts(timeline: Timeline) -> object:
    weighed: list[Entry | Development] = [
        *timeline.entries,
        *timeline.upcoming,
        *timeline.key_points,
    ]
    sections = timeline.entries, timeline.latest, timeline.upcoming, timeline.key_points
    return (
        sections,
        timeline.logs,
        timeline.title,
        timeline.standfirst,
        [each.importance for each in weighed],
    )


def _list_changes(last: Sequence[Quote], fresh: Sequence[Quote]) -> ListChanges:
    old, new = ([quote.text for quote in quotes] for quotes in (last, fresh))
    return ListChanges(
        added=tuple(place for place, text in enumerate(new) if text not in old),
        removed=tuple(place for place, text in enumerate(old) if text not in new),
    )
