"""A story with its log of decisions applied: what readers see, and what editors work from.

It is a pure function of its arguments, and works out each part when that is first asked for.
`proposals` gives what waits in it, and `edit_history` what needs an editor's attention.
"""

from dataclasses import replace
from datetime import date

from storysofar.engine.day_logs.recent_news import RecentNews
from storysofar.engine.domain.decisions import DecisionLog
from storysofar.engine.domain.digest import CandidateLine, DayDigest, LogCandidate
from storysofar.engine.domain.lazy import lazy_property
from storysofar.engine.domain.settings import Settings
from storysofar.engine.domain.timeline import DayLog, Entry, Timeline
from storysofar.engine.editorial.approved_lines import approved_digests, approved_entries
from storysofar.engine.editorial.available_lines import AvailableLines
from storysofar.engine.editorial.edits_in_force import EditsInForce
from storysofar.engine.editorial.vetoes import Vetoes
from storysofar.engine.editorial.withdrawals import Withdrawals
from storysofar.engine.ranking.loaded_story import LoadedStory
from storysofar.engine.selecting.draft import EngineDraft


class EditedStory:
    def __init__(
        self,
        story: LoadedStory,
        settings: Settings,
        log: DecisionLog,
        withdrawals: Withdrawals,
        clock: float,
    ) -> None:
        self.settings, self.log, self.withdrawals = settings, log, withdrawals
        self.digests = story.digests
        self.edits = EditsInForce(log.edits, withdrawals)
        self.overrides = overrides = self.edits.overrides
        self.vetoes = Vetoes(story.digests, overrides.hidden, log.verdicts)
        self.lines = AvailableLines(
            story.digests, self.edits, log.verdicts, withdrawals, self.vetoes
        )
        # The engine's choice among the lines that are not rejected. With approval off it is live.
        self.draft = EngineDraft(story, settings, replace(overrides, allows=self._allows), clock)
        # What it would choose had nothing been rejected, so that an editor can change their mind.
        self.draft_before_verdicts = self.draft
        if settings.approval and log.verdicts.rejected_sentences:
            everything = replace(overrides, allows=self._is_available)
            self.draft_before_verdicts = EngineDraft(story, settings, everything, clock)

    def timeline(self) -> Timeline:
        """What readers are to have."""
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
        """The day's log as readers are to have it."""
        return (self._approved_news if self.settings.approval else self.draft).log(day)

    @lazy_property
    def live_entries(self) -> dict[date, Entry]:
        """The entries that readers are to have, in their articles' words."""
        if not self.settings.approval:
            return self.draft.entries
        return approved_entries(self.lines, self.draft)

    @lazy_property
    def live_digests(self) -> dict[date, DayDigest]:
        """Under approval, the digests with only the log lines that readers are to have."""
        return approved_digests(self.lines)

    @lazy_property
    def texts_shown(self) -> set[str]:
        """The lines of all entries and logs, live or proposed, in their articles' words."""
        draft, hidden, posts = (
            self.draft_before_verdicts,
            self.overrides.hidden,
            self.overrides.posts,
        )
        entries = *self.live_entries.values(), *self.draft.entries.values(), *draft.entries.values()
        logs = (self.digests[day].developments for day in self.digests.keys() - hidden)
        return {
            *(quote.text for entry in entries for quote in entry.lines),
            *(each.quote.text for log in logs for each in draft.grader.standing(log)),
            *(text for log in self.log.verdicts.log_lines.values() for text in log),
            *(quote.text for day in posts.keys() - hidden for quote in posts[day]),
        }

    @lazy_property
    def _approved_news(self) -> RecentNews:
        """The key points and latest news are chosen as ever, but from approved lines alone."""
        return self.draft_before_verdicts.recent_news(self.live_digests, sorted(self.live_digests))

    def _is_available(self, line: CandidateLine) -> bool:
        return not (self.withdrawals.has_line(line) or self.vetoes.is_hidden(line.quote))

    def _allows(self, line: CandidateLine) -> bool:
        in_log = isinstance(line, LogCandidate)
        return self._is_available(line) and not self.vetoes.is_rejected(line.quote, in_log=in_log)
