"""When a digest is due."""

import re
from datetime import datetime
from zoneinfo import ZoneInfo

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import checked
from storysofar.state.delivery_types import SECONDS_IN, DigestSchedule

DEFAULT_TIME = "08:00"

_NAMED = {"hourly": "1h", "daily": "1d"}
_LONGEST = 7 * SECONDS_IN["d"]


def parse_digest(every: str, at: str | None, timezone: str) -> DigestSchedule:
    length = re.fullmatch(r"(\d{1,6}) ?([dhms])", _NAMED.get(text := every.strip().lower(), text))
    if not length or not 0 < (seconds := int(length[1]) * SECONDS_IN[length[2]]) <= _LONGEST:
        raise InvalidSetting("a digest is hourly, daily, or a duration up to 7d, such as 30m or 6h")
    if not (time := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", at or DEFAULT_TIME)):
        raise InvalidSetting("a digest's time is like 07:30")
    zone = checked({"timezone": timezone})["timezone"] or "UTC"
    return DigestSchedule(
        seconds, int(time[1]) * SECONDS_IN["h"] + int(time[2]) * SECONDS_IN["m"], zone
    )


def is_due(digest: DigestSchedule, last: float, now: float) -> bool:
    """Whether one of its times has passed since `last`, by the clocks of its time zone."""
    return _period(digest, now) > _period(digest, last)


def _period(digest: DigestSchedule, moment: float) -> int:
    offset = datetime.fromtimestamp(moment, ZoneInfo(digest.timezone)).utcoffset()
    return int((moment + (offset.total_seconds() if offset else 0) - digest.at) // digest.seconds)
