"""Working out the time of an editor's post, in the same time zone as the story's reports."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from storysofar.engine.domain.errors import InvalidSetting, UnusableInput
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import Timeline, reported_at
from storysofar.formats.timestamp_parsing import parse_timestamp

# Enough for a time that was typed in another zone. A later one would sit on top of the log.
AHEAD = timedelta(days=1)

_TIME_ALONE = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)")


def time_of_post(at: datetime | str | None, settings: Settings, timeline: Timeline) -> str:
    """Return a post's time. The time defaults to now, the day to today, the zone to the story's."""
    zone = _zone(settings, timeline)
    now = datetime.now(zone).replace(microsecond=0)
    if not at:
        return now.isoformat()
    moment = _read(str(at).strip(), now.date())
    moment = moment.replace(tzinfo=moment.tzinfo or zone)
    if moment - now > AHEAD:
        raise InvalidSetting(f"{moment.isoformat()} is still to come; a post is published at once")
    return moment.isoformat()


def _read(text: str, today: date) -> datetime:
    if alone := _TIME_ALONE.fullmatch(text):
        return datetime.combine(today, time(int(alone[1]), int(alone[2])))
    with suppress(UnusableInput):
        if ":" in text:  # A day alone would be taken for midnight.
            return parse_timestamp(text)
    raise InvalidSetting(f"{text[:60]!r} is not a time; write 14:30 or 2024-03-26T14:30:00-04:00")


def _zone(settings: Settings, timeline: Timeline) -> tzinfo:
    if settings.timezone:
        return ZoneInfo(settings.timezone)
    reports = timeline.latest.sentences + timeline.key_points
    return next(filter(None, (reported_at(each).tzinfo for each in reports)), UTC)
