"""Whether a report's figure is of the same thing as an earlier one.

To mark a true line as out of date misleads more than to miss one, so in doubt it is not.
"""

from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from storysofar.engine.domain.article import instant
from storysofar.engine.domain.timeline import Quote, reported_at
from storysofar.engine.judging.counts import EXTENTS, Count
from storysofar.engine.judging.matter import Matter, matter_of
from storysofar.engine.text.cues import Cued
from storysofar.engine.text.words import CACHED_SENTENCES, term_set

# After this long, a like figure is of a new event; or, for things, the next of a daily series.
SAME_EVENT, SAME_READING = timedelta(hours=36), timedelta(hours=16)
# Unless its report says that it brings the figure up to date.
RUNNING_TOLL = timedelta(days=7)
# How much of the shorter sentence the other must hold for two figures to be of the same thing: in
# general, where the same word governs both, and for the same fate of the same people.
SAME_THING, SAME_WORDS, SAME_INCIDENT = 0.75, 0.6, 0.5

_REVISING = Cued(
    r"(?i)\b(?:toll|r(?:ose|ises?|isen)|climb\w*|gr[eo]w[sn]?|revis\w*|lower\w*|correct\w*"
    r"|total|number of)\b",
    cues="toll,rose,rise,climb,grew,grow,revis,lower,correct,total,number of",
)
_LOWERING = Cued(
    r"(?i)\b(?:revis\w*|lower\w*|correct\w*|down|fewer|fell)\b",
    cues="revis,lower,correct,down,fewer,fell",
)
_RUNNING = Cued(
    r"(?i)\b(?:now|so far|updated|initial|spread to|by (?:the )?(?:midday|\w*noon|evening))\b",
    cues="now,so far,updated,initial,spread to,midday,noon,evening",
)
# Homes destroyed are never homes damaged, whatever else two reports share.
_OUTCOMES = term_set("destroyed damaged threatens flooded restored reopened cancelled delayed")
# These units say nothing of what is measured.
_BLANK_UNITS = {"$", "£", "€"} | term_set("percent dollars dlrs pounds stg euros yen cents")


class Report(NamedTuple):
    place: int
    article_id: str
    moment: float
    day: date
    named: frozenset[date]
    matter: Matter
    revising: bool  # it says that it brings a known figure up to date
    lowering: bool  # and that the figure has gone down
    running: bool  # it gives a figure as of "now", or "so far"
    cumulative: bool  # it counts all "since" some day

    @classmethod
    def of(cls, place: int, quote: Quote) -> "Report":
        at, named = reported_at(quote), frozenset([each.value for each in quote.dates])
        return cls(place, quote.article_id, instant(at), at.date(), named, *_manner(quote.text))


@lru_cache(maxsize=CACHED_SENTENCES)
def _manner(text: str) -> tuple[Matter, bool, bool, bool, bool]:
    revising, lowering, running = (bool(p.search(text)) for p in (_REVISING, _LOWERING, _RUNNING))
    return matter_of(text), revising, lowering, running, " since " in text


@dataclass(slots=True, eq=False)
class Tally:
    """The figures that have been given for one thing."""

    count: Count  # the one that stands
    reports: list[Report]  # those that give it
    matter: Matter
    days: set[date]  # those that its reports were published on, or name
    past: set[float] = field(default_factory=set)

    def is_lowered_by(self, count: Count) -> bool:
        """Whether it is a lower figure, and not just an old one again."""
        return count.number < self.count.number and count.number not in self.past


def fit(report: Report, count: Count, tally: Tally) -> float:
    """How surely the count is of the tally's thing; 0 if it is not."""
    last = tally.reports[-1]
    # One article's two figures are of two things, and figures of one moment are in no order.
    unordered = report.moment == last.moment and not count.of_people
    if count.number != tally.count.number and (report.article_id == last.article_id or unordered):
        return 0
    if not _is_in_time(report, count, tally) or report.matter.is_another_incident(tally.matter):
        return 0
    return (_fit_of_people if count.of_people else _fit_of_things)(report, count, tally)


def _is_in_time(report: Report, count: Count, tally: Tally) -> bool:
    last = tally.reports[-1]
    since, recalls = timedelta(seconds=report.moment - last.moment), report.named & tally.days
    if count.of_people and recalls:
        return True
    if report.revising or (count.of_people and count.number in tally.past):
        return since <= RUNNING_TOLL
    another_day = not recalls and any(last.named or day > last.day for day in report.named)
    return since <= (SAME_EVENT if count.of_people else SAME_READING) and not another_day


def _fit_of_people(report: Report, count: Count, tally: Tally) -> float:
    ours, last = report.matter, tally.reports[-1]
    same_people = count.which == tally.count.which
    share = max(ours.share_of(each.matter) for each in (tally.reports[0], last))
    if count.what == "dead" and tally.is_lowered_by(count) and not report.lowering:
        fits = same_people and share >= SAME_THING  # Death tolls seldom fall.
    elif report.revising and (same_people or not count.which):
        fits = share > 0 or not (ours.names or ours.incidents)
    else:
        alike = share >= SAME_INCIDENT or ours.is_like_incident(tally.matter)
        unsaid = ours.is_bare or tally.matter.is_bare or _rises_within_hours(report, count, tally)
        fits = same_people and (alike or unsaid) and report.cumulative == last.cumulative
    return fits * (1 + same_people + share)


def _fit_of_things(report: Report, count: Count, tally: Tally) -> float:
    last, which = tally.reports[-1], {count.which, tally.count.which}
    ours, theirs = report.matter, last.matter
    if ours.names_others(theirs):
        return 0
    share = ours.share_of(theirs)
    if count.what in _BLANK_UNITS:
        of_one_party = ours.names & theirs.names or not (ours.names or theirs.names)
        return 1 + share if len(which - {""}) < 2 and share >= SAME_WORDS and of_one_party else 0
    running = report.running or report.revising or last.running
    rising = running and _rises_within_hours(report, count, tally)
    if len(which - {""}) > 1:  # Different words govern them, which may be two for one thing.
        return rising and not (count.what in EXTENTS or which <= _OUTCOMES)
    if count.what in EXTENTS and ours.is_like_incident(theirs):
        return 1 + share
    enough = len(ours.terms & theirs.terms) >= min(2, max(len(ours.terms), len(theirs.terms)))
    alike = enough and share >= (SAME_THING if "" in which else SAME_WORDS)
    return 1 + share if alike or rising else 0


def _rises_within_hours(report: Report, count: Count, tally: Tally) -> bool:
    """As a story breaks, that is the same thing in any words, unless it is of somewhere new."""
    soon = 0 < report.moment - tally.reports[-1].moment <= SAME_READING.total_seconds()
    elsewhere = tally.matter.lacks(report.matter.places) or report.matter.names_others(tally.matter)
    return soon and count.number > tally.count.number and not elsewhere
