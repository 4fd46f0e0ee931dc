"""Finds articles that are dated ahead of the clock, which must not become the story's present.

Each is held back until nearly its time. If several are a few hours ahead together, they are taken
for a feed in the wrong time zone, and are not held back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.incoming_records import FURTHEST_EAST, instant
from storysofar.engine.domain.timeline_types import Quote, moment_of, reported_at

# How far one article may be ahead of the clock, or of every other.
SLACK = timedelta(hours=1).total_seconds()
# An article is accepted up to two days ahead, and time zones may spread those over five dates.
LAST_DAYS = 5


@dataclass(frozen=True, slots=True)
class FutureDatedArticles:
    articles: frozenset[str] = frozenset()
    days: frozenset[date] = frozenset()  # those still to come that have no other report
    until: float | None = None  # when either may next change, in epoch seconds

    def so_far(self, published: Sequence[date]) -> Sequence[date]:
        """The days of publication, less those that are held back."""
        return [day for day in published if day not in self.days] if self.days else published


def find_future_dated(
    digests: Mapping[date, DayDigest], published: Sequence[date], clock: float
) -> FutureDatedArticles:
    """What to hold back at `clock` (epoch seconds), given the days of publication in order."""
    logs = {day: digests[day].developments for day in published[-LAST_DAYS:]}
    quotes = {each.quote.article_id: each.quote for log in logs.values() for each in log}
    due = {id: _earliest(quote) - FURTHEST_EAST for id, quote in quotes.items()}
    others = sorted((quote for id, quote in quotes.items() if due[id] <= clock), key=moment_of)
    if len(others) > 1 and moment_of(last := others[-1]) - moment_of(others[-2]) > SLACK:
        due[last.article_id] = _earliest(last) - SLACK
    articles = frozenset(id for id in due if due[id] > clock)
    bare = (day for day, log in logs.items() if {e.quote.article_id for e in log} <= articles)
    # A day with no line at all, as after a ban, can only wait for its date.
    starts = {day: instant(datetime.combine(day, time())) for day in bare}
    days = frozenset(day for day, start in starts.items() if logs[day] or start > clock)
    times = [*(due[id] for id in articles), *(starts[day] for day in days if not logs[day])]
    return FutureDatedArticles(articles, days, min(times, default=None))


def _earliest(quote: Quote) -> float:
    """The first instant that the quote's time could mean, if its zone is unknown."""
    return moment_of(quote) - (0 if reported_at(quote).tzinfo else FURTHEST_EAST)
