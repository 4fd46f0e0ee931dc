"""Which of a day's candidates this story would print, and in what order."""

import heapq
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import Enum
from functools import partial
from itertools import chain

from storysofar.engine.domain.digest import C, Candidate, Digest
from storysofar.engine.domain.models import Models, PairModel
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.judging.faults import free_of, merit
from storysofar.engine.judging.subject import Subject
from storysofar.engine.scoring import PLACES
from storysofar.engine.selecting.overtaken import DayReports
from storysofar.engine.selecting.selection import Contender
from storysofar.engine.selecting.vetoes import Vetoes
from storysofar.engine.similarity.threads import NoPairModel

# A line's fitness is the chance that an editor would print it. This much earns it each place.
FIRST_LINE, ON_A_SLIGHT_DAY, SECOND_LINE, HEADLINE = 0.64, 0.7, 0.85, 0.4
# A day that must be shown makes do with less. No line with a sign of a fault reaches the second.
FAIR, PLAUSIBLE, HOPELESS = 0.45, 0.25, 0.1


class Claim(Enum):
    """A day's claim to an entry: the bars that its first line is held to, each in turn."""

    IF_EARNED = (FIRST_LINE,)
    BIG = (FIRST_LINE, FAIR)
    BIGGEST = (FIRST_LINE, FAIR, PLAUSIBLE, HOPELESS)
    REQUIRED = (FAIR, PLAUSIBLE, 0.0)  # it is pinned, or there is a length to fill
    UPCOMING = (FAIR, PLAUSIBLE, HOPELESS)


# A development that is less likely than this to be on the story is left out of `latest`,
# and such a preview out of `upcoming`.
ON_STORY = 0.4
# A loosely gathered story is full of sound lines about its neighbours. So for a second line, a
# title or a slight day, the chance of being on the story counts this many times, except in a brief.
RELEVANCE = 3
# A day is slight if it is not among the best, and fewer articles than this report it.
WELL_REPORTED = 2


@dataclass(frozen=True, slots=True)
class Judge:
    """Finishes the line model's work with the one fault that needs the whole story."""

    subject: Subject
    models: Models
    settings: Settings
    withdrawn: Collection[Candidate]
    as_of: date
    ahead: frozenset[str]  # the articles that are dated ahead of the clock
    vetoes: Vetoes
    _measured: dict[tuple[str, str], float] = field(default_factory=dict)  # by article and text

    @property
    def pairs(self) -> PairModel:
        return self.models.pairs if self.settings.parsed_method.finds_threads else NoPairModel()

    def contender(self, digest: Digest, posts: Sequence[Quote], claim: Claim) -> Contender:
        day, shortlist = digest.day, digest.shortlist
        if not self.settings.parsed_method.judges_lines:
            return Contender(day, self._quotes(shortlist), self._quotes(shortlist))
        fit = partial(self._fit, to_come=day > self.as_of)
        reported = self.standing(chain(shortlist, digest.developments))
        reports = DayReports(day, chain(reported, (Candidate(e, "") for e in posts)), self.pairs)

        slight = claim is Claim.IF_EARNED and digest.reports < WELL_REPORTED
        slight = slight and not all(each.gist.brief for each in shortlist)

        def first() -> Iterator[Quote]:
            for bar in (ON_A_SLIGHT_DAY,) if slight else claim.value:
                yield from fit(shortlist, bar, strict=slight)
                if bar >= FIRST_LINE:
                    yield from fit(digest.headlines, bar, strict=True)

        fills = self.settings.fills("sentences")
        further = fit(shortlist, 0) if fills else fit(shortlist, SECOND_LINE, strict=True)
        titles = (each for each in fit(digest.headlines, HEADLINE) if not reports.overtaking(each))
        current = partial(reports.current, least=PLAUSIBLE)
        return Contender(day, current(first()), current(further), titles)

    def on_story(self, candidate: Candidate) -> float:
        judged = self.settings.parsed_method.judges_lines and self.subject.is_known
        if candidate.quote.edited or not judged:
            return 1.0
        if (key := (candidate.quote.article_id, candidate.quote.text)) not in self._measured:
            measures = self.subject.measures(candidate, self.settings.keywords)
            chance = free_of(self.models.fault_weights["off"], measures)
            self._measured[key] = round(chance, PLACES)
        return self._measured[key]

    def _quotes(self, candidates: Iterable[Candidate]) -> Iterator[Quote]:
        return (candidate.quote for candidate in self.standing(candidates))

    def standing(self, candidates: Iterable[C]) -> Iterable[C]:
        """Those that are not withdrawn, vetoed or dated ahead."""
        current = (each for each in candidates if each.quote.article_id not in self.ahead)
        if self.vetoes:
            current = (each for each in current if not self.vetoes.cover(each.quote))
        # A candidate is slow to hash, and seldom is any withdrawn.
        return (c for c in current if c not in self.withdrawn) if self.withdrawn else current

    def _fit(
        self, candidates: Iterable[Candidate], least: float, to_come: bool, strict: bool = False
    ) -> Iterator[Quote]:
        """Those of at least this fitness, best first. Of a day `to_come`, a preview is wanted.

        Being off the story can only lower a line's merit, so most are never measured against it.
        """
        queue = []
        for place, each in enumerate(self.standing(candidates)):
            belongs = each.foreseen and self.on_story(each) >= ON_STORY if to_come else each.dated
            fitness = each.sound * belongs
            if belongs and fitness >= least:
                queue.append((-merit(each.weight, fitness), place, fitness, each, False))
        heapq.heapify(queue)
        while queue:
            _, place, fitness, each, measured = heapq.heappop(queue)
            if measured:
                yield each.quote
                continue
            fitness *= self.on_story(each) ** (RELEVANCE if strict and not each.gist.brief else 1)
            if fitness >= least:
                heapq.heappush(queue, (-merit(each.weight, fitness), place, fitness, each, True))
