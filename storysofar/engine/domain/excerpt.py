"""What one article contributes to one day or month."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from storysofar.engine.domain.timeline_types import NamedDay, Quote

# A day as YYYY-MM-DD, or a month as YYYY-MM.
PeriodKey = str

# Raised whenever splitting, tagging or summarising changes, so that stored stories are rebuilt.
RULES = 8

# What a sentence does with a day: reports what happened on it, recalls that while reporting
# something else, looks ahead to it, or names it in passing ("the quarter ended March 31").
DayRole = Literal["event", "recalled", "preview", "passing"]


@dataclass(frozen=True, slots=True)
class DayMention:
    day: date
    role: DayRole
    start: int = 0  # in the sentence; 0 to 0 if it is in a label that was cut off
    end: int = 0
    sure: bool = True


class CopyKeys(NamedTuple):
    """Hashes of a sentence's words, by which its copies are found."""

    key: int  # of its words, less any neutral attribution
    words: int
    cuts: tuple[tuple[int, bool], ...]  # of each shorter copy's words, and whether that is whole


class SentenceAnalysis(NamedTuple):
    """What summarising needs to know of a sentence, so that its text is scanned only once."""

    terms: bytes  # a hash of four bytes for each, in order
    copy_keys: CopyKeys
    stands_alone: bool
    is_boilerplate: bool


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    position: int
    days: tuple[date, ...] = ()  # the days that it names
    mentions: tuple[DayMention, ...] = ()  # where and how it names them
    is_title: bool = False
    analysis: SentenceAnalysis | None = None  # None if it was filed before rules 8

    def tells_of(self, day: date) -> bool:
        """Whether it names the day other than in passing."""
        return day in self.days and any(m.day == day and m.role != "passing" for m in self.mentions)

    @property
    def event_day(self) -> date | None:
        return next((each.day for each in self.mentions if each.role == "event"), None)


@dataclass(frozen=True, slots=True)
class ArticleGist:
    """Enough of an article to judge what it is about."""

    opening: str = ""  # the start of its title and lead
    themes: tuple[str, ...] = ()  # the terms that recur in its first sentences
    brief: bool = False  # it is a flash or a feed's summary, which has few words to go by


NO_GIST = ArticleGist()


@dataclass(frozen=True, slots=True)
class Excerpt:
    """The sentences of one article that belong to one day or month, with the article's details."""

    article_id: str
    version: str
    day: date  # the day of publication
    moment: float  # its `time_of_report`, in epoch seconds
    published: str
    updated: str | None
    source: str | None
    url: str | None
    sentences: tuple[Sentence, ...]
    news_day: date | None = None  # when its main news happened, if its opening says
    title: Sentence | None = None  # set only in the excerpt for the day of its main news
    gist: ArticleGist = NO_GIST  # set only in excerpts for days, not months
    checksums: tuple[int, ...] = ()  # of its opening sentences, to detect a syndicated copy

    @property
    def characters(self) -> int:
        """Roughly how much text it holds."""
        return sum(len(sentence.text) for sentence in self.sentences) + len(self.gist.opening)

    def quote(self, sentence: Sentence) -> Quote:
        text = sentence.text
        dates = tuple(
            NamedDay(each.start, each.end, text[each.start : each.end], each.day, each.sure)
            for each in sentence.mentions
            if each.end
        )
        origin = self.article_id, self.source, self.url, self.published, self.updated
        return Quote(text, *origin, dates=dates)


# All of one article's excerpts.
Filing = dict[PeriodKey, Excerpt]


def earliest_first(excerpt: Excerpt) -> tuple[float, date, str]:
    """The sort key for a period's excerpts. It does not depend on their order of arrival."""
    return excerpt.moment, excerpt.day, excerpt.article_id


def is_day(period: PeriodKey) -> bool:
    return len(period) == len("YYYY-MM-DD")


def month_of(day: date) -> PeriodKey:
    return day.isoformat()[: len("YYYY-MM")]
