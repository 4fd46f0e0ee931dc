"""The parts of a timeline that come from the logs of its last hours."""

from collections.abc import Mapping, Sequence
from datetime import date

from storysofar.engine.domain.digest import Digest
from storysofar.engine.domain.timeline import Timeline
from storysofar.engine.selecting.key_points import key_points, window_start
from storysofar.engine.selecting.lines import Judge
from storysofar.engine.selecting.logs import IN_THE_LOG, Logs
from storysofar.engine.selecting.rulings import Rulings

# The key points reach back three days at most, and time zones may spread those over five dates.
_LIVE_DAYS = 5


def now(
    digests: Mapping[date, Digest],
    published: Sequence[date],
    judge: Judge,
    edits: Rulings,
    least: float = IN_THE_LOG,
) -> Timeline:
    """From the days on which anything was `published`, in order."""
    newest = published[: -_LIVE_DAYS - 1 : -1]
    recent = [(day, each) for day in newest for each in digests[day].developments]
    since = window_start(each for _, each in recent)
    live = {*newest[:1], *(day for day, each in recent if each.last >= since)}
    live |= {day for day in edits.posts if day >= min(live, default=date.min)}
    logs = Logs(live, digests, judge, edits, least)
    points = key_points(logs.lines, since, judge.subject)
    return Timeline(latest=logs.latest(), key_points=points, logs=logs.notices())
