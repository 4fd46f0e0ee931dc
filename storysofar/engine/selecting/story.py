"""A story as its publisher sees it: digests and month references in, a timeline out."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from datetime import date

from storysofar.engine.domain.digest import Candidate, Digest
from storysofar.engine.domain.edits import Bans, bans, rulings
from storysofar.engine.domain.excerpt import Excerpt, PeriodKey
from storysofar.engine.domain.methods import Method
from storysofar.engine.domain.models import Models
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline import Coverage, Latest, Quote, Timeline
from storysofar.engine.ranking.baselines.length import count_events
from storysofar.engine.ranking.days import DayRanking
from storysofar.engine.ranking.months import Votes
from storysofar.engine.scoring import best_first
from storysofar.engine.selecting.selection import Contender, select

MAX_UPCOMING = 3
# One article's word for a future day is a guess, or a tagging mistake.
UPCOMING_ARTICLES = 2
# Clustering is quadratic, so the automatic length looks at no more days than this, the most named.
CLUSTERED_DAYS = 500


class Story:
    def __init__(self, models: Models, relevance: Votes | None = None) -> None:
        self.digests: dict[date, Digest] = {}
        self.ranking = DayRanking(Method(), Bans(), relevance)
        self._models, self._relevance = models, relevance
        self._months: dict[PeriodKey, Sequence[Excerpt]] = {}

    def update(
        self,
        digests: Iterable[Digest],
        months: Mapping[PeriodKey, Sequence[Excerpt]],
        settings: Settings,
    ) -> None:
        """Take in new digests, and the whole of each month whose references changed."""
        fresh = {digest.day: digest for digest in digests}
        self.digests |= fresh
        self._months |= months
        basis = settings.parsed_method, bans(settings.edits)
        if basis != (self.ranking.method, self.ranking.bans):
            self.ranking = DayRanking(*basis, self._relevance)
            fresh, months = self.digests, self._months
        self.ranking.update(fresh.values(), months)

    def timeline(
        self,
        settings: Settings,
        withdrawn: Container[Candidate] = (),
        retracted: Container[str] = (),
    ) -> Timeline:
        """Rank the days and select their sentences, leaving out those `withdrawn`.

        An editor's entry that rests on a `retracted` article is flagged.
        """
        as_of = max((day for day, digest in self.digests.items() if digest.published), default=None)
        if as_of is None:
            return Timeline()
        edits = rulings(settings.edits)
        ruled = edits.pinned | edits.hidden

        def standing(candidates: Iterable[Candidate]) -> Iterator[Quote]:
            return (candidate.quote for candidate in candidates if candidate not in withdrawn)

        def contenders(pinned: Iterable[date], ranked: Iterable[date]) -> Iterator[Contender]:
            for day in sorted(pinned):
                if day in edits.written:
                    yield Contender(day, iter([edits.written[day].quote(retracted)]), pinned=True)
                elif day in self.digests:
                    yield Contender(day, standing(self.digests[day].shortlist), pinned=True)
            yield from (
                Contender(d, standing(self.digests[d].shortlist)) for d in ranked if d not in ruled
            )

        start, end = settings.start or date.min, settings.end or as_of
        days = self.days(start, end)
        length = self._length(days) if settings.dates == "auto" else settings.dates
        pinned = (day for day in edits.pinned if start <= day <= end)
        redundancy = settings.parsed_method.redundancy
        entries = select(
            contenders(pinned, self._ranked(days, length)), length, settings.sentences, redundancy
        )

        shown = {entry.date for entry in entries}
        attested = [
            d
            for d in self.days(as_of, date.max)
            if d > as_of and d not in shown and self.digests[d].named_by >= UPCOMING_ARTICLES
        ]
        pinned = (day for day in edits.pinned if day > as_of and day not in shown)
        attested.sort(key=lambda day: -self.digests[day].named_by)

        latest = () if as_of in edits.hidden else self.digests[as_of].developments
        return Timeline(
            as_of=as_of,
            articles=sum(digest.published for digest in self.digests.values()),
            entries=entries,
            latest=Latest(as_of, tuple(standing(latest))),
            upcoming=select(contenders(pinned, attested), MAX_UPCOMING, 1, redundancy),
        )

    def days(self, start: date, end: date) -> list[date]:
        """Those in the window that have something to say, in order."""
        return sorted(
            d for d, digest in self.digests.items() if start <= d <= end and digest.shortlist
        )

    def coverage(self) -> list[Coverage]:
        """Every day that anything was published on or names, in order."""
        return [
            Coverage(
                date=day,
                articles=digest.published,
                references=digest.named_by,
                later_references=sum(r.articles for r in digest.references if r.origin > day),
                month_votes=self.ranking.graph.in_degree(day, "month"),
            )
            for day, digest in sorted(self.digests.items())
            if digest.published or digest.references
        ]

    def _ranked(self, days: list[date], length: int) -> list[date]:
        if not days:
            return []
        scores = self.ranking.scores(days, length, self._models.day_weights)
        return [days[index] for index in best_first(scores)]

    def _length(self, days: list[date]) -> int:
        """As many entries as the days' summaries have clusters (WILSON section 3.2.3)."""
        most_named = sorted(days, key=lambda day: -self.digests[day].named_by)[:CLUSTERED_DAYS]
        return count_events(
            [self.digests[day].shortlist[0].quote.text for day in sorted(most_named)]
        )
