"""Which of a day's candidates this story would print, and in what order."""

import heapq
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.digest import Candidate, Digest
from storysofar.engine.domain.models import Models
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline import Quote
from storysofar.engine.judging.faults import free_of, merit
from storysofar.engine.judging.subject import Subject
from storysofar.engine.scoring import PLACES
from storysofar.engine.selecting.selection import Contender

# The fitness, or chance that an editor would print a line, that earns it each kind of place.
FIRST_LINE, SECOND_LINE, HEADLINE, PREVIEW = 0.55, 0.7, 0.4, 0.25
# One of the story's biggest days takes any line that is not hopeless.
HOPELESS = 0.1
# A development that is less likely than this to be on the story is left out of `latest`.
ON_STORY = 0.3


@dataclass(frozen=True, slots=True)
class Judge:
    """Finishes the line model's work with the one fault that needs the whole story."""

    subject: Subject
    models: Models
    settings: Settings
    withdrawn: Container[Candidate]
    as_of: date

    def contender(self, digest: Digest, least: float) -> Contender:
        """A day's lines. With none that earns its place, it makes do with one of `least` fitness."""
        shortlist, titles = digest.shortlist, digest.headlines
        if not self.settings.parsed_method.judges_lines:
            return Contender(digest.day, self._quotes(shortlist), self._quotes(shortlist))
        ahead = digest.day > self.as_of
        fills = self.settings.fills("sentences")

        def first() -> Iterator[Quote]:
            yield from self._fit(shortlist, PREVIEW if ahead else FIRST_LINE, ahead)
            if not ahead and not fills:
                yield from self._fit(titles, FIRST_LINE, ahead)
            if least < FIRST_LINE:
                yield from self._fit(shortlist, least, ahead)

        further = self._fit(shortlist, 0 if fills else SECOND_LINE, ahead)
        return Contender(digest.day, first(), further, self._fit(titles, HEADLINE, ahead))

    def developments(self, digest: Digest) -> Iterator[Quote]:
        return self._quotes(
            each for each in digest.developments if self._on_story(each) >= ON_STORY
        )

    def _quotes(self, candidates: Iterable[Candidate]) -> Iterator[Quote]:
        return (candidate.quote for candidate in candidates if candidate not in self.withdrawn)

    def _on_story(self, candidate: Candidate) -> float:
        if not (self.settings.parsed_method.judges_lines and self.subject.is_known):
            return 1.0
        measures = self.subject.measures(candidate, self.settings.keywords)
        return round(free_of(self.models.fault_weights["off"], measures=measures), PLACES)

    def _fit(self, candidates: Iterable[Candidate], least: float, ahead: bool) -> Iterator[Quote]:
        """Those of at least this fitness, best first. Of a day `ahead`, a preview is wanted.

        Being off the story can only lower a line's merit, so most are never measured against it.
        """
        queue = []
        for place, each in enumerate(candidates):
            fitness = each.sound * (each.foreseen if ahead else each.dated)
            if fitness >= least and each not in self.withdrawn:
                queue.append((-merit(each.weight, fitness), place, fitness, each, False))
        heapq.heapify(queue)
        while queue:
            _, place, fitness, each, measured = heapq.heappop(queue)
            if measured:
                yield each.quote
            elif (fitness := fitness * self._on_story(each)) >= least:
                heapq.heappush(queue, (-merit(each.weight, fitness), place, fitness, each, True))
