"""A day's candidates as lines of this story: how fit each is to print, and their order."""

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


@dataclass(frozen=True, slots=True)
class Line:
    quote: Quote
    fitness: float = 1.0  # the chance that an editor would print it


@dataclass(frozen=True, slots=True)
class Contender:
    day: date
    lines: Iterable[Line]  # best first
    titles: Iterable[Line] = ()  # likewise
    least: float = 0.0  # the fitness that its first line needs
    pinned: bool = False


@dataclass(frozen=True, slots=True)
class Judge:
    """Finishes the line model's work with the one fault that needs the whole story."""

    subject: Subject
    models: Models
    settings: Settings
    withdrawn: Container[Candidate]

    @property
    def active(self) -> bool:
        return self.settings.parsed_method.summariser == "fitted"

    def on_story(self, candidate: Candidate) -> float:
        if not (self.active and self.subject.is_known):
            return 1.0
        measures = self.subject.measures(candidate, self.settings.keywords)
        return round(free_of(self.models.fault_weights["off"], measures=measures), PLACES)

    def standing(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        return (candidate for candidate in candidates if candidate not in self.withdrawn)

    def contender(self, digest: Digest, as_of: date, least: float) -> Contender:
        if digest.day > as_of:
            return Contender(digest.day, self.lines(digest.shortlist, ahead=True), least=least)
        return Contender(
            digest.day, self.lines(digest.shortlist), self.lines(digest.headlines), least
        )

    def lines(self, candidates: Iterable[Candidate], *, ahead: bool = False) -> Iterator[Line]:
        """Best first. Of a day still `ahead`, a preview is what is wanted.

        Being off the story only lowers a line's merit, so most lines never have to be judged.
        """
        queue: list[tuple[float, int, float, Candidate, bool]] = []
        for place, each in enumerate(self.standing(candidates)):
            fitness = each.sound * (each.foreseen if ahead else each.dated)
            heapq.heappush(queue, (-merit(each.weight, fitness), place, fitness, each, False))
        while queue:
            _, place, fitness, each, judged = heapq.heappop(queue)
            if judged:
                yield Line(each.quote, fitness)
            else:
                fitness *= self.on_story(each)
                heapq.heappush(queue, (-merit(each.weight, fitness), place, fitness, each, True))
