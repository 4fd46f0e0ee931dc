"""A story as its publisher holds it: each day's digest, and the graph that ranks its days."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from itertools import accumulate
from operator import mul

from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.edit_types import Bans
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey
from storysofar.engine.domain.method_presets import Method
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.domain.model_readings import Readings
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import DayCoverage
from storysofar.engine.grading.remembered_models import RememberedModels
from storysofar.engine.grading.story_subject import StorySubject
from storysofar.engine.ranking.baselines.automatic_length import count_events
from storysofar.engine.ranking.day_ranking import DayRanking
from storysofar.engine.ranking.month_references import Votes
from storysofar.engine.selecting.draft_memory import DraftMemory

# One article's word for a future day is a guess, or a tagging mistake.
UPCOMING_ARTICLES = 2
# Clustering is quadratic, so the automatic length looks at no more days than this, the most named.
CLUSTERED_DAYS = 500
# Readings of lines that have gone are dropped once they outnumber the lines by this many.
SPARE_READINGS = 20
# As measured on real stories: for a story, and each day, line, edge and character under a month.
_BYTES = 20_000, 2_000, 1_900, 200, 20


class LoadedStory:
    def __init__(
        self, models: Models, relevance: Votes | None = None, readings: Readings | None = None
    ) -> None:
        self.digests: dict[date, DayDigest] = {}
        self.published: list[date] = []  # the days that articles came out on, in order
        self.ranking = DayRanking(Method(), Bans(), relevance)
        self.subject = StorySubject(models.rarity)
        self._memory, self._lines = DraftMemory(Settings()), 0
        self.remembered = RememberedModels(models, readings)
        self.models, self._relevance = models, relevance

    @property
    def size(self) -> int:
        """Roughly, in bytes."""
        months = sum(each.period.characters for each in self.ranking.voters.values())
        lines = self._lines + len(self._memory.lines) + len(self.remembered)
        parts = 1, len(self.digests), lines, self.ranking.graph.size, months
        return sum(map(mul, parts, _BYTES))

    def update(
        self,
        digests: Iterable[DayDigest],
        months: Mapping[PeriodKey, Iterable[Excerpt]],
        settings: Settings,
        of: Collection[str] | None = None,
    ) -> None:
        """Take in new digests, and months' excerpts: those `of` these articles, or else all."""
        fresh = {digest.day: digest for digest in digests}
        old = list(filter(None, map(self.digests.get, fresh)))
        self._memory.update(fresh.values(), self.subject.update(old, fresh.values()))
        self._lines += _lines_in(fresh.values()) - _lines_in(old)
        for day in sorted(fresh):
            place = slice(bisect_left(self.published, day), bisect_right(self.published, day))
            self.published[place] = [day] if fresh[day].published else []
        basis = settings.parsed_method, settings.bans
        if basis != (self.ranking.method, self.ranking.bans):
            held = {m: each.period.excerpts.values() for m, each in self.ranking.voters.items()}
            self.ranking = DayRanking(*basis, self._relevance)
            self.ranking.update(self.digests.values(), held)
        self.digests |= fresh
        self.ranking.update(fresh.values(), months, of)
        if len(self.remembered) > 2 * self._lines + SPARE_READINGS:
            lines = (line for digest in self.digests.values() for line in digest.candidates)
            self.remembered.keep_only(line.quote.text for line in lines)

    def memory_for(self, settings: Settings) -> DraftMemory:
        if not self._memory.suits(settings):
            self._memory = DraftMemory(settings)
        return self._memory

    def upcoming_days(self, as_of: date) -> list[date]:
        """The days to come that enough articles look ahead to, the most named first."""
        ahead = (self.digests[day] for day in self.days(as_of, date.max) if day > as_of)
        attested = [digest for digest in ahead if digest.votes >= UPCOMING_ARTICLES]
        return [digest.day for digest in sorted(attested, key=lambda digest: -digest.votes)]

    def progress(self) -> Callable[[date], float]:
        """Gives the share of the story's articles, as it now is, that were out by a day's end."""
        days = list(self.published)
        counts = [0, *accumulate(self.digests[day].published for day in days)]
        return lambda day: counts[bisect_right(days, day)] / (counts[-1] or 1)

    def days(self, start: date, end: date) -> list[date]:
        """Those in the window that have something to say, in order."""
        return self.ranking.days(start, end)

    def coverage(self) -> list[DayCoverage]:
        """Every day that anything was published on or names, in order."""
        return [
            DayCoverage(
                date=day,
                articles=digest.published,
                references=digest.named_by,
                later_references=sum(r.articles for r in digest.references if r.origin > day),
                month_votes=self.ranking.graph.in_degree(day, "month"),
            )
            for day, digest in sorted(self.digests.items())
            if digest.published or digest.references
        ]

    def natural_length(self, days: list[date]) -> int:
        """As many entries as the days' summaries have clusters (WILSON section 3.2.3)."""
        most_named = sorted(days, key=lambda day: -self.digests[day].named_by)[:CLUSTERED_DAYS]
        return count_events(
            [self.digests[day].shortlist[0].quote.text for day in sorted(most_named)]
        )


def _lines_in(digests: Iterable[DayDigest]) -> int:
    return sum(len(digest.candidates) for digest in digests)
