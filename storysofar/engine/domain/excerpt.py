"""What one article contributes to one day or month."""

from dataclasses import dataclass
from datetime import date

from storysofar.engine.domain.timeline import Quote

# A day as YYYY-MM-DD, or a month as YYYY-MM.
PeriodKey = str

# Raised whenever splitting, tagging or summarising changes, so that stored stories are rebuilt.
RULES = 1


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    position: int
    days: tuple[date, ...] = ()  # the days that it names


@dataclass(frozen=True, slots=True)
class Excerpt:
    article_id: str
    version: str
    day: date  # of publication
    moment: float  # when on that day it was last vouched for, in epoch seconds
    published: str
    updated: str | None
    source: str | None
    url: str | None
    sentences: tuple[Sentence, ...]

    def quote(self, sentence: Sentence) -> Quote:
        return Quote(
            sentence.text, self.article_id, self.source, self.url, self.published, self.updated
        )


Filing = dict[PeriodKey, Excerpt]


def earliest_first(excerpt: Excerpt) -> tuple[date, float, str]:
    """The canonical order of a period's excerpts: it owes nothing to their arrival."""
    return excerpt.day, excerpt.moment, excerpt.article_id


def is_day(period: PeriodKey) -> bool:
    return len(period) == len("YYYY-MM-DD")


def month_of(day: date) -> PeriodKey:
    return day.isoformat()[: len("YYYY-MM")]
