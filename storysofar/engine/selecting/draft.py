"""What the engine makes of a story as it stands, edits included. Under approval, it is proposed."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from itertools import chain, islice

from storysofar.engine.day_logs.recent_news import RecentNews
from storysofar.engine.domain.digest import CandidateLine, DayDigest
from storysofar.engine.domain.edits import Check, no_doubts
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline import DayLog, Entry, Quote, Timeline, entries_by_day
from storysofar.engine.grading.future_dated import dated_ahead
from storysofar.engine.grading.importance import DayPosition
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.ranking.loaded_story import LoadedStory
from storysofar.engine.selecting.day_lines import candidate_day
from storysofar.engine.selecting.repeats import ChosenLines
from storysofar.engine.selecting.rulings import Rulings
from storysofar.engine.selecting.selection import CandidateDay, LengthLimit, select
from storysofar.engine.selecting.vetoes import vetoes
from storysofar.engine.similarity.bans import is_banned

_UPCOMING = (
    LengthLimit(3, fill=False, least=3),
    LengthLimit(1, fill=False),
)  # in days, and in lines a day
# With no length to fill, no day past this place is read, and this many entries may be slight.
FURTHEST, FEWEST_ENTRIES = 50, 5


class EngineDraft:
    def __init__(
        self,
        story: LoadedStory,
        settings: Settings,
        withdrawn: Collection[CandidateLine] = (),
        check: Check = no_doubts,
        clock: float = math.inf,
    ) -> None:
        """It leaves out the sentences that are `withdrawn`, and has `check` look at all others.

        The `clock`, in epoch seconds, serves only to tell that an article is dated ahead.
        """
        self.story, self.settings, self.check = story, settings, check
        self.ahead = dated_ahead(story.digests, story.published, clock)
        self._as_of = max(self.ahead.so_far(story.published), default=None)
        reworded = (edit for each in story.approved.values() for edit in each.reworded)
        self.edits = Rulings([*settings.edits, *reworded], check)
        as_of, ahead = self._as_of or date.min, self.ahead.articles
        vetoed = vetoes(story, self.edits.hidden, approval=settings.approval)
        self.judge = LineGrader(
            story.subject, story.models, settings, withdrawn, as_of, ahead, vetoed
        )

    def timeline(self) -> Timeline:
        """The whole timeline, with editors' words in place of those that they replace."""
        selected = self.selected
        return replace(
            self._now.timeline(),
            as_of=selected.as_of,
            articles=selected.articles,
            entries=tuple(map(self.edits.worded_entry, selected.entries)),
            upcoming=tuple(map(self.edits.worded_entry, selected.upcoming)),
        )

    def log(self, day: date) -> DayLog:
        return self._now.log(day)

    def now_among(self, digests: Mapping[date, DayDigest], published: Sequence[date]) -> RecentNews:
        return RecentNews(digests, self.ahead.so_far(published), self.judge, self.edits)

    @cached_property
    def _now(self) -> RecentNews:
        return self.now_among(self.story.digests, self.story.published)

    def on_offer(self, day: date) -> Iterator[Quote]:
        """Every line that the day's entry or log could be given now."""
        digest = self.story.digests.get(day) or DayDigest(day)
        for each in chain(digest.shortlist, digest.developments, digest.headlines):
            if each not in self.judge.withdrawn and not is_banned(each.quote, self.edits.bans):
                yield each.quote
        yield from self.edits.posts.get(day, ())

    def choices(self, day: date) -> list[Quote]:
        """What an editor may pick for the day's entry, best first."""
        return list(dict.fromkeys(quote for quote in self.on_offer(day) if not quote.edited))

    def as_reported(self, entry: Entry) -> Entry:
        """With its articles' words in place of any that an editor has given it."""

        def original(quote: Quote) -> Quote:
            for text in self.edits.originals(quote.text) if quote.edited else ():
                for post in self.edits.posts.get(entry.date, ()):
                    if post.text == text:
                        return post
                if not self.check([found := replace(quote, text=text, edited=False)]):
                    return found
            return quote

        typed = {e.text for e in self.edits.edits if e.day == entry.date and e.kind != "pick"}
        if any(quote.edited and quote.text in typed for quote in entry.sentences):
            return entry
        headline = entry.headline and original(entry.headline)
        return replace(entry, sentences=tuple(map(original, entry.sentences)), headline=headline)

    @cached_property
    def entries(self) -> dict[date, Entry]:
        return entries_by_day(self.selected)

    @cached_property
    def selected(self) -> Timeline:
        """Rank the days and select their sentences. With no articles, only editors' entries."""
        as_of, shown = self._as_of or date.max, {entry.date for entry in self.best_first}
        ahead = [day for day in self.story.attested(as_of) if day not in shown]
        contenders = self._contenders(ahead, lambda day: day > as_of and day not in shown)
        judged = self.settings.parsed_method.judges_lines
        upcoming = select(contenders, *_UPCOMING, self._nothing_said(), is_graded=judged)
        return Timeline(
            as_of=self._as_of,
            articles=self.story.subject.articles,
            entries=tuple(sorted(self.best_first, key=lambda entry: entry.date)),
            upcoming=tuple(sorted(upcoming, key=lambda entry: entry.date)),
        )

    @cached_property
    def best_first(self) -> list[Entry]:
        """The entries in the order that they were chosen."""
        story, settings = self.story, self.settings
        start, end = settings.start or date.min, settings.end or self._as_of or date.max
        days, length = story.days(start, end), settings.dates
        if length == "auto":
            length = story.natural_length(days) if days else len(self.edits.pinned)
        judged = settings.parsed_method.judges_lines
        fills = settings.fills("dates") or not judged
        best = story.ranking.ranked(days, length, story.models.day_weights)
        ranked = self._contenders(
            best if fills else islice(best, FURTHEST), lambda day: start <= day <= end, fills
        )
        lines = LengthLimit(settings.sentences, settings.fills("sentences"))
        wanted = LengthLimit(length, fills, FEWEST_ENTRIES)
        return select(ranked, wanted, lines, self._nothing_said(), is_graded=judged)

    def days_in_order(self) -> list[date]:
        """Its entries' days as they were chosen, and then the rest as the date graph has them."""
        days, weights = self.story.days(date.min, date.max), self.story.models.day_weights
        ranked = self.story.ranking.ranked(days, len(self.best_first), weights)
        return list(dict.fromkeys(chain((entry.date for entry in self.best_first), ranked)))

    def _nothing_said(self) -> ChosenLines:
        return ChosenLines(self.settings.parsed_method.redundancy, self.judge.pairs)

    def _contenders(
        self, days: Iterable[date], admits: Callable[[date], bool], required: bool = False
    ) -> Iterator[CandidateDay]:
        """The pinned days that the section admits, then the others in their order."""
        edits, pinned = self.edits, sorted(filter(admits, self.edits.pinned))
        days = list(days) if pinned else days
        ranks = {day: rank for rank, day in enumerate(days)} if pinned else {}
        for day in pinned:
            rank = ranks.get(day, FURTHEST)
            own = replace(self._contender(day, rank, required=True), pinned=True)
            if (edit := edits.written.get(day)) and edit.kind != "pick":
                own = CandidateDay(day, own.first, pinned=True)
            yield replace(own, further=(), given=edits.quotes(edit)) if edit else own
        for rank, day in enumerate(days):
            if day not in edits.pinned and day not in edits.hidden:
                yield self._contender(day, rank, required=required)

    def _contender(self, day: date, rank: int, *, required: bool) -> CandidateDay:
        digest, posts = self.story.digests.get(day) or DayDigest(day), self.edits.posts.get(day, ())
        standing = DayPosition(rank, self._progress(day))
        return candidate_day(self.judge, digest, posts, standing, required=required)

    @cached_property
    def _progress(self) -> Callable[[date], float]:
        return self.story.progress()
