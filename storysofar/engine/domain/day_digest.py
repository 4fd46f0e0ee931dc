"""A day's digest: everything that publishing needs to know about that day."""

from dataclasses import dataclass
from datetime import date
from typing import TypeVar

from storysofar.engine.domain.excerpt import NO_GIST, ArticleGist
from storysofar.engine.domain.timeline_types import Quote


@dataclass(frozen=True, slots=True)
class Corroboration:
    """How many other articles report the day in much the same words as a line, by their date."""

    at_once: int = 0  # by the next day
    later: int = 0  # within a week
    long_after: int = 0
    before: int = 0  # before the day, so the line's news was either expected or old


@dataclass(frozen=True, slots=True)
class CandidateLine:
    """A sentence or title that a day's entry could print."""

    quote: Quote
    version: str  # its article's version, to tell whether the article has changed since
    # Only the default summariser fills in the rest.
    weight: float = 0.0  # the share of the day's wording that it contains
    foreseen: bool = True  # whether it names the day, and not just in passing
    gist: ArticleGist = NO_GIST  # of its article
    echo: Corroboration = Corroboration()


@dataclass(frozen=True, slots=True)
class LogCandidate(CandidateLine):
    """A line of a day's log, and how often it was copied that day."""

    articles: int = 1
    last: float = 0.0  # when an outlet last published it, in epoch seconds


C = TypeVar("C", bound=CandidateLine)


@dataclass(frozen=True, slots=True)
class DayReference:
    """How often the articles published on one day name the digest's day."""

    origin: date
    articles: int
    sentences: int
    on_topic: int  # the articles that do so beside a keyword; with no keywords, all
    in_passing: int = 0  # the articles that do so only in passing, and are never on topic

    @property
    def votes(self) -> int:
        return self.articles - self.in_passing


@dataclass(frozen=True, slots=True)
class DayDigest:
    day: date
    published: int = 0  # articles published on the day
    shortlist: tuple[CandidateLine, ...] = ()  # best first
    developments: tuple[LogCandidate, ...] = ()  # newest first
    references: tuple[DayReference, ...] = ()  # earliest origin first
    agreement: float = 0.0  # how far its reports share their wording, as one event's reports do
    headlines: tuple[CandidateLine, ...] = ()  # best first
    reports: int = 0  # the articles on topic whose main news happened on the day
    # Terms, each with the number of the day's articles whose opening has it.
    subject: tuple[tuple[str, int], ...] = ()
    omitted: int = 0  # the number of developments left out because the log was full

    @property
    def candidates(self) -> tuple[CandidateLine, ...]:
        return self.shortlist + self.headlines + self.developments

    @property
    def votes(self) -> int:
        return sum(reference.votes for reference in self.references)

    @property
    def named_by(self) -> int:
        return sum(reference.articles for reference in self.references)
