"""A day's digest: everything that publishing needs to know about that day."""

from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.timeline import Quote


@dataclass(frozen=True, slots=True)
class Candidate:
    quote: Quote
    version: str  # of its article, to tell whether the quote still stands


@dataclass(frozen=True, slots=True)
class Reference:
    """How often the articles published on one day name the digest's day."""

    origin: date
    articles: int
    sentences: int
    on_topic: int  # the articles that do so beside a keyword; with no keywords, all


@dataclass(frozen=True, slots=True)
class Digest:
    day: date
    published: int = 0  # articles published on the day
    shortlist: tuple[Candidate, ...] = ()  # best first
    developments: tuple[Candidate, ...] = ()  # newest first
    references: tuple[Reference, ...] = ()  # earliest origin first
    agreement: float = 0.0  # how far its reports share their wording, as one event's reports do

    @property
    def named_by(self) -> int:
        return sum(reference.articles for reference in self.references)
