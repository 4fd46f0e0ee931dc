"""A story with its log of decisions applied: what readers see, and what editors work from.

It is a pure function of its arguments, and works out each part when that is first asked for.
`pending_proposals` gives what waits in it, and `edit_history` what needs an editor's attention.
"""

from dataclasses import replace
from datetime import date
from itertools import chain

from storysofar.engine.day_logs.recent_news import RecentNews
from storysofar.engine.domain.day_digest import CandidateLine, DayDigest, LogCandidate
from storysofar.engine.domain.decision_log import DecisionLog
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline_types import (
    DayLog,
    Development,
    Entry,
    Quote,
    Timeline,
    has_other_lines,
    without_lines,
)
from storysofar.engine.editorial.approved_lines import approved_digests, approved_entries
from storysofar.engine.editorial.available_lines import AvailableLines
from storysofar.engine.editorial.edits_to_overrides import EditEffects
from storysofar.engine.editorial.hidden_or_rejected import HiddenOrRejectedCheck
from storysofar.engine.editorial.withdrawal_checks import WithdrawalChecker
from storysofar.engine.grading.answer_sheet import AnswerSheet
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.selecting.loaded_story import LoadedStory

# A quiet day's key points are filled up with slight lines, which should not lead an editor's queue.
MAIN_IMPORTANCE = 0.4


class EditedStory:
    def __init__(
        self,
        story: LoadedStory,
        settings: Settings,
        log: DecisionLog,
        withdrawals: WithdrawalChecker,
        clock: float,
        sheet: AnswerSheet | None = None,
    ) -> None:
        self.settings, self.log, self.withdrawals = settings, log, withdrawals
        self.digests = story.digests
        self.edits = EditEffects(log.edits, withdrawals)
        self.overrides = overrides = self.edits.overrides
        self.vetoes = HiddenOrRejectedCheck(story.digests, overrides.hidden, log.verdicts)
        self.lines = AvailableLines(
            story.digests, self.edits, log.verdicts, withdrawals, self.vetoes
        )
        is_filtered = withdrawals.has_any_line or bool(overrides.hidden)
        available = self._is_available if is_filtered else None
        unrejected = self._is_unrejected if log.verdicts.rejected_sentences else available
        with_rejected, self._without_rejected = (
            EngineDraft(story, settings, replace(overrides, allows=allows), clock, sheet)
            for allows in (available, unrejected)
        )
        # With approval off, this is published. Under approval, rejections change no choice of day.
        self.draft = with_rejected if settings.approval else self._without_rejected

    def timeline(self) -> Timeline:
        """The timeline to publish."""
        if not self.settings.approval:
            return self.draft.timeline()
        proposed = self.draft.selected
        today = proposed.as_of or date.max
        last = max(today, self.settings.end or date.min)
        entries = [self.overrides.reworded_entry(e) for _, e in sorted(self.live_entries.items())]
        # A report that no one has approved does not make the story look more recent.
        days = (day for day in (*self.live_digests, *self.live_entries) if day <= today)
        return replace(
            self._approved_news.timeline(),
            as_of=proposed.as_of and max(days, default=None),
            articles=proposed.articles,
            entries=tuple(entry for entry in entries if entry.date <= last),
            upcoming=tuple(entry for entry in entries if entry.date > last),
        )

    def day_log(self, day: date) -> DayLog:
        """Return the day's log to publish."""
        news = self._approved_news if self.settings.approval else self.draft.news
        return news.published_log(day)

    @lazy_property
    def live_entries(self) -> dict[date, Entry]:
        """The entries to publish, in their articles' words."""
        if not self.settings.approval:
            return self.draft.entries
        return approved_entries(self.lines, self.draft)

    @lazy_property
    def live_digests(self) -> dict[date, DayDigest]:
        """Under approval, the digests with only the log lines that may be published."""
        return approved_digests(self.lines)

    @lazy_property
    def proposed_entries(self) -> dict[date, Entry]:
        """The draft's entries less their rejected lines, each opened by its best line left."""
        entries = (self._unrejected(entry) for entry in self.draft.entries.values())
        return {entry.date: entry for entry in entries if entry}

    @lazy_property
    def texts_shown(self) -> set[str]:
        """The lines of all entries and logs, live or proposed, in their articles' words."""
        draft, hidden, posts = self.draft, self.overrides.hidden, self.overrides.posts
        entries = chain(
            *(e.values() for e in (self.live_entries, self.proposed_entries, draft.entries))
        )
        logs = (self.digests[day].developments for day in self.digests.keys() - hidden)
        return {
            *(quote.text for entry in entries for quote in entry.lines),
            *(each.quote.text for log in logs for each in draft.grader.standing(log)),
            *(text for log in self.log.verdicts.log_lines.values() for text in log),
            *(quote.text for day in posts.keys() - hidden for quote in posts[day]),
        }

    @lazy_property
    def proposed_key_points(self) -> dict[str, Development]:
        """The chief key points if every line were approved, by their articles' words."""
        points = self._without_rejected.news.timeline().key_points
        worthy = (e for e in points if e is points[0] or (e.importance or 0) >= MAIN_IMPORTANCE)
        return {self.edits.original(each.text): each for each in worthy}

    @lazy_property
    def _approved_news(self) -> RecentNews:
        """Choose the key points and latest news in the usual way, from approved lines only."""
        return self.draft.approved_news(self.live_digests)

    def _unrejected(self, entry: Entry) -> Entry | None:
        """Return the entry without rejected lines, or the live entry if nothing new is left."""
        live = self.live_entries.get(entry.date)
        live_texts = {quote.text for quote in live.lines} if live else set()

        def is_rejected(quote: Quote) -> bool:
            return quote.text not in live_texts and self.vetoes.is_rejected(quote)

        if not any(map(is_rejected, entry.lines)):
            return entry
        rest = without_lines(entry, is_rejected)
        if is_rejected(entry.sentences[0]):
            rest = self._without_rejected.next_best(entry, self.draft.entries.values())
        return rest if has_other_lines(rest, live) else live

    def _is_available(self, line: CandidateLine) -> bool:
        return not (self.withdrawals.has_line(line) or self.vetoes.is_hidden(line.quote))

    def _is_unrejected(self, line: CandidateLine) -> bool:
        in_log = isinstance(line, LogCandidate)
        return self._is_available(line) and not self.vetoes.is_rejected(line.quote, in_log=in_log)
