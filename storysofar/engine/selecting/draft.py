"""Building the engine's timeline of a story. Under approval, it is proposed and not published."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import date
from itertools import chain, islice

from storysofar.engine.day_logs.recent_news import RecentNews
from storysofar.engine.day_logs.threaded_logs import around
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.editor_overrides import NO_OVERRIDES, EditorOverrides
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.llm_types import OpenQuestions, StoryOutline
from storysofar.engine.domain.model_readings import Readings
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import DayLog, Entry, Timeline, entries_by_day
from storysofar.engine.grading.answer_sheet import AnswerSheet
from storysofar.engine.grading.future_dated_articles import find_future_dated
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.grading.line_importance import DayPositionInStory
from storysofar.engine.selecting.day_line_ranking import DayLines
from storysofar.engine.selecting.entry_selection import CandidateDay, LengthLimit, select
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.engine.selecting.repeat_filter import ChosenLines

_UPCOMING_DAYS, _UPCOMING_LINES = LengthLimit(3, fill=False, least=3), LengthLimit(1, fill=False)
# With no length given: how many ranked days are read, and how many entries may be minor.
FURTHEST, FEWEST_ENTRIES = 50, 5
# Enough to tell a language model what the story is about.
OUTLINE_TERMS, OUTLINE_HEADLINES = 4, 2


class EngineDraft:
    def __init__(
        self,
        story: LoadedStory,
        settings: Settings,
        overrides: EditorOverrides = NO_OVERRIDES,
        clock: float = math.inf,
        sheet: AnswerSheet | None = None,
    ) -> None:
        """The `clock`, in epoch seconds, serves only to tell that an article is dated ahead."""
        self.story, self.settings, self.overrides = story, settings, overrides
        self.ahead = find_future_dated(story.digests, story.published, clock)
        self._as_of = max(self.ahead.so_far(story.published), default=None)
        as_of, ahead = self._as_of or date.min, self.ahead.articles
        self._memory, self._days_read = story.memory_for(settings), set[date]()
        known = story.subject, self._memory.lines, story.remembered, story.models.line_weights
        self.grader = LineGrader(*known, settings, overrides.allows, as_of, ahead, sheet)

    def timeline(self) -> Timeline:
        """The whole timeline, with editors' words in place of those that they replace."""
        selected = self.selected
        return replace(
            self.news.timeline(),
            as_of=selected.as_of,
            articles=selected.articles,
            entries=tuple(map(self.overrides.reworded_entry, selected.entries)),
            upcoming=tuple(map(self.overrides.reworded_entry, selected.upcoming)),
        )

    def log(self, day: date) -> DayLog:
        return self.news.log(day)

    def approved_news(self, digests: Mapping[date, DayDigest]) -> RecentNews:
        """The key points, latest news and logs that these digests of approved lines give."""
        days, memory = self.ahead.so_far(sorted(digests)), self._memory.approved_threads
        return RecentNews(digests, days, self.grader, self.overrides, memory)

    @lazy_property
    def news(self) -> RecentNews:
        days, memory = self.ahead.so_far(self.story.published), self._memory.threads
        return RecentNews(self.story.digests, days, self.grader, self.overrides, memory)

    @lazy_property
    def entries(self) -> dict[date, Entry]:
        return entries_by_day(self.selected)

    @lazy_property
    def selected(self) -> Timeline:
        """Rank the days and select their sentences. With no articles, all entries are editors'."""
        as_of, shown = self._as_of or date.max, {entry.date for entry in self.best_first}
        ahead = [day for day in self.story.upcoming_days(as_of) if day not in shown]
        candidates = self._candidate_days(ahead, lambda day: day > as_of and day not in shown)
        judged = self.settings.parsed_method.grades_lines
        upcoming = select(
            candidates, _UPCOMING_DAYS, _UPCOMING_LINES, self._no_lines_chosen(), is_graded=judged
        )
        return Timeline(
            as_of=self._as_of,
            articles=self.story.subject.articles,
            entries=tuple(sorted(self.best_first, key=lambda entry: entry.date)),
            upcoming=tuple(sorted(upcoming, key=lambda entry: entry.date)),
        )

    @lazy_property
    def best_first(self) -> list[Entry]:
        """The entries in the order that they were chosen."""
        story, settings = self.story, self.settings
        start, end = settings.start or date.min, settings.end or self._as_of or date.max
        days, length = story.days(start, end), settings.most_dates
        if length == "auto":
            length = story.natural_length(days) if days else len(self.overrides.pinned)
        judged = settings.parsed_method.grades_lines
        fills = settings.fills("dates") or not judged
        best = story.ranking.ranked(days, length, story.models.day_weights)
        ranked = self._candidate_days(
            best if fills else islice(best, FURTHEST), lambda day: start <= day <= end, fills
        )
        lines = LengthLimit(settings.most_sentences, settings.fills("sentences"))
        wanted = LengthLimit(length, fills, FEWEST_ENTRIES)
        return select(ranked, wanted, lines, self._no_lines_chosen(), is_graded=judged)

    def days_in_order(self) -> list[date]:
        """The entries' days in the order chosen, and then the others in the date graph's order."""
        days, weights = self.story.days(date.min, date.max), self.story.models.day_weights
        ranked = self.story.ranking.ranked(days, len(self.best_first), weights)
        return list(dict.fromkeys(chain((entry.date for entry in self.best_first), ranked)))

    def open_questions(self) -> OpenQuestions:
        """What a language model has not answered, of all that this draft has looked up so far."""
        terms = self.settings.keywords or self.story.subject.chief_terms(OUTLINE_TERMS)
        titles = (entry.headline for entry in self.best_first)
        quoted = (each for each in titles if each and not each.edited)
        outline = StoryOutline(terms, tuple(islice(quoted, OUTLINE_HEADLINES)))
        return OpenQuestions(
            [*sheet.missing.values()] if (sheet := self.grader.sheet) else [], outline
        )

    def readings(self) -> Readings:
        """What the models have said of the days that this draft has read. It forgets the rest."""
        digests, live = self.story.digests, around(self.news.days)
        logs = (digests[day].developments for day in live if day in digests)
        days = filter(None, map(digests.get, {*self._days_read, *live}))
        self.story.remembered.keep_only(e.quote.text for each in days for e in each.candidates)
        return self.story.remembered.to_store({each.quote.text for log in logs for each in log})

    def next_best(self, entry: Entry, beside: Iterable[Entry]) -> Entry | None:
        """Return the entry refilled with the best allowed lines that repeat no other day's."""
        settings, chosen = self.settings, self._no_lines_chosen()
        for other in beside:
            for quote in other.sentences if other.date != entry.date else ():
                chosen.add(other.date, quote)
        candidate = self._candidate_day(entry.date, 0, required=entry.pinned)
        lines = LengthLimit(settings.most_sentences, settings.fills("sentences"))
        graded = settings.parsed_method.grades_lines
        for found in select(
            [candidate], LengthLimit(1, fill=True), lines, chosen, is_graded=graded
        ):
            return replace(entry, sentences=found.sentences, headline=found.headline)
        return None

    def _no_lines_chosen(self) -> ChosenLines:
        return ChosenLines(self.settings.parsed_method.redundancy, self.grader.relation)

    def _candidate_days(
        self, days: Iterable[date], admits: Callable[[date], bool], required: bool = False
    ) -> Iterator[CandidateDay]:
        """Yield the pinned days that belong in the section, then the others in rank order."""
        overrides, pinned = self.overrides, sorted(filter(admits, self.overrides.pinned))
        days = list(days) if pinned else days
        ranks = {day: rank for rank, day in enumerate(days)} if pinned else {}
        for day in pinned:
            rank = ranks.get(day, FURTHEST)
            own = replace(self._candidate_day(day, rank, required=True), pinned=True)
            if overrides.is_typed(day):  # It has no headline.
                own = CandidateDay(day, own.first, pinned=True)
            given = overrides.entries.get(day)
            yield replace(own, further=lambda _: (), given=given) if given else own
        for rank, day in enumerate(days):
            if day not in overrides.pinned and day not in overrides.hidden:
                yield self._candidate_day(day, rank, required=required)

    def _candidate_day(self, day: date, rank: int, *, required: bool) -> CandidateDay:
        self._days_read.add(day)
        digest = self.story.digests.get(day) or DayDigest(day)
        lines = DayLines.of(digest, self.overrides.posts.get(day, ()), self.grader)
        position = DayPositionInStory.of(rank, self._progress(day))
        return self._memory.offer(lines, self.grader).candidate(position, required=required)

    @lazy_property
    def _progress(self) -> Callable[[date], float]:
        return self.story.progress()
