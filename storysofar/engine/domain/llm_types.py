"""The closed questions that a language model is asked about a story's lines, and its answers.

An answer is one of a few fixed words and a number. It holds no text, so none can reach a reader.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from storysofar.engine.domain.timeline_types import Quote, moment_of, reported_at, short_hash

# In memory, with its place in a table.
ANSWER_BYTES = 500

# From no news to a turning point.
Grade = Literal[0, 1, 2, 3]
# Whether a line is fit to print under its day, or else why not.
Mark = Literal["ok", "junk", "off", "date", "lean"]
# What the later of two reports does to the earlier. It is "stale" if it has the older news.
Link = Literal["apart", "adds", "repeats", "overtakes", "stale"]


@dataclass(frozen=True, slots=True)
class LineQuestion:
    """How much does this line matter, and is it fit to print under this day?"""

    day: date
    quote: Quote
    keywords: tuple[str, ...] = ()  # the story's, since they say what it is about

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return (self.quote,)

    @property
    def key(self) -> str:
        written = reported_at(self.quote).date()
        return short_hash((str(self.day), str(written), self.quote.text, self.keywords))


@dataclass(frozen=True, slots=True)
class PairQuestion:
    """Are these reports in one thread, and does one repeat or overtake the other?"""

    earlier: Quote
    later: Quote

    @property
    def quotes(self) -> tuple[Quote, ...]:
        return self.earlier, self.later

    @property
    def key(self) -> str:
        return short_hash([in_time_order(each) for each in self.quotes])


Question = LineQuestion | PairQuestion


@dataclass(frozen=True, slots=True)
class StoryOutline:
    """What the model is told of the story, beside the lines that it is asked about."""

    terms: tuple[str, ...]
    headlines: tuple[Quote, ...]


class OpenQuestions(NamedTuple):
    questions: list[Question]
    outline: StoryOutline


class LlmVersion(NamedTuple):
    """A model, and the version of the prompts that it is asked with."""

    model: str
    prompt: int


@dataclass(frozen=True, slots=True)
class Answer:
    question: str  # its key
    by: LlmVersion
    at: float
    articles: tuple[str, ...]  # those that it is about, so that it can be erased with them
    choice: Mark | Link | None  # None if the model can give no valid answer to this question
    grade: Grade = 0


class ModelAnswers:
    """A story's answers, kept apart by the model and prompt that they came from."""

    def __init__(self, answers: Iterable[Answer] = ()) -> None:
        self._by_version: dict[LlmVersion, dict[str, Answer]] = {}
        self._newest: tuple[float, LlmVersion] | None = None
        self.add(answers)

    @property
    def size(self) -> int:
        return ANSWER_BYTES * sum(map(len, self._by_version.values()))

    @property
    def in_force(self) -> Mapping[str, Answer] | None:
        """Those of the model that answered last, if any has.

        It does not depend on a process's settings, so that all of them publish the same timeline.
        """
        return self.of(self._newest[1]) if self._newest else None

    def of(self, version: LlmVersion) -> Mapping[str, Answer]:
        """By their questions' keys."""
        return self._by_version.get(version, {})

    def add(self, answers: Iterable[Answer]) -> None:
        for each in answers:
            known = self._by_version.setdefault(each.by, {})
            # A merged export may answer a question again. The first answer stands.
            known[each.question] = min(known.get(each.question, each), each, key=lambda a: a.at)
            self._newest = max(filter(None, [self._newest, (each.at, each.by)]))


def in_time_order(quote: Quote) -> tuple[float, str]:
    return moment_of(quote), quote.text


def count_lines(questions: Iterable[Question]) -> int:
    return len({quote.text for each in questions for quote in each.quotes})
