"""Bringing a story's log of alerts up to date with a new ranking.

Unlike the timeline, the log depends on the order in which articles came: it is what was news then.
"""

from bisect import bisect
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from storysofar.engine.alerts.major_news import is_major
from storysofar.engine.alerts.shown_lines import (
    ShownLine,
    candidate_for,
    original_text,
    shown_lines,
)
from storysofar.engine.alerts.withdrawn_lines import WithdrawnLines
from storysofar.engine.domain.alert_types import AlertLog, LineKind, LoggedLine, When, Withdrawal
from storysofar.engine.domain.timeline_types import (
    Quote,
    Timeline,
    recast,
    reported_at,
    short_hash,
)
from storysofar.engine.editorial.edited_story import EditedStory

# The log keeps this many major lines, and as many others.
KEPT_LINES = 1_000
# A report is still news this many days after the story's newest, or after its own event.
FRESH_DAYS = 1
# Under approval it is news for this many days, since it had to wait.
APPROVAL_DAYS = 7
# A ranking that takes in more days of old reports than this is of a story that is being loaded.
LOAD_DAYS = 7

_AUDIENCES: dict[LineKind, tuple[When, ...]] = {
    "major": ("major", "key-points", "entries", "revisions"),
    "key-point": ("key-points", "revisions"),
    "entry": ("entries", "revisions"),
    "latest": ("revisions",),
}


class Circumstances(NamedTuple):
    """What is known of why a story was ranked."""

    is_filling: bool
    generation: int
    has_new_articles: bool


class AlertLogUpdate:
    """One update of a log. Take its steps, and then the `result`."""

    def __init__(self, log: AlertLog, name: str, story: EditedStory, now: datetime) -> None:
        self._log, self._name, self._story, self._now = log, name, story, now
        self._lines, self._number = list(log.lines), log.number
        self._withdrawn = WithdrawnLines(story)
        self._backfilling, self._generation = log.backfilling, log.generation

    def result(self) -> AlertLog:
        log, lines = self._log, self._lines
        state = self._backfilling, self._generation
        if tuple(lines) == log.lines and state == (log.backfilling, log.generation):
            return log
        major = [each for each in lines if each.is_major][-KEPT_LINES:]
        others = [each for each in lines if not each.is_major][-KEPT_LINES:]
        kept = tuple(sorted(major + others, key=lambda each: each.number))
        return AlertLog(kept, max(self._number, log.number + 1), *state)

    def check_lines(self) -> None:
        """Withdraw the lines that no longer stand, and log the corrections of any."""
        reasons = self._withdrawn.reasons(self._lines)
        for place, line in enumerate(self._lines[:]):
            if not (quote := line.quote):
                continue
            if not (reason := reasons.get(line.number)):
                if (reworded := self._reworded(quote)) != line.reworded:
                    self._lines[place] = replace(line, reworded=reworded)
                continue
            gone = Withdrawal(self._next_number(), self._now, reason)
            self._lines[place] = replace(line, quote=None, reworded=None, withdrawal=gone)
            if reason == "corrected" and (new := self._withdrawn.correction(line.day, quote)):
                self._correct(line, new)

    def add_history(self, timeline: Timeline) -> None:
        """Log a timeline's major lines for no one, so that their repeats are known later."""
        for line in sorted(shown_lines(timeline), key=lambda each: each.day):
            if self._is_major(line) and not self._withdrawn.reason(line.day, line.quote):
                self._append(line._replace(kind="major"), (), is_major=True)

    def add_news(
        self,
        last: Timeline,
        fresh: Timeline,
        wanted: Collection[When],
        circumstances: Circumstances,
    ) -> None:
        """Log what `fresh` adds to `last`: its major lines, and the others that are `wanted`."""
        filling, generation, has_new_articles = circumstances
        is_only_edited = generation != self._generation and not has_new_articles
        self._generation = generation
        is_backfill = filling or self._backfilling or self._is_load(last)
        self._backfilling, shown = filling, list(shown_lines(fresh))
        before = {(each.kind, self._key(each.quote)) for each in shown_lines(last)}
        added = [each for each in shown if (each.kind, self._key(each.quote)) not in before]
        if self._story.settings.approval:
            self._add_approved_corrections(added)

        # What happened just now is news even if a backfill brought it.
        since = _days_before(self._now.date()) if is_backfill else self._news_since(last)
        has_news = (_has_grown(last, fresh) and not is_only_edited) or self._story.settings.approval
        for line in sorted(shown, key=_best_of_its_day_first):
            if (has_news or line.is_pinned) and _is_fresh(line, since) and self._is_major(line):
                self._send(line._replace(kind="major"), _AUDIENCES["major"])
        for line in added:
            if not filling or line.day >= since:
                self._send(line, (each for each in _AUDIENCES[line.kind] if each in wanted))
        if not filling and (is_backfill or last.as_of is None):
            self.add_history(fresh)

    def _is_load(self, last: Timeline) -> bool:
        """Whether many days of old reports have come at once. An editor's approval is no load."""
        days = self._story.draft.story.published
        if self._story.settings.approval or not days or days[-1] >= _days_before(self._now.date()):
            return False
        if last.as_of is None:
            return days[0] < _days_before(days[-1])
        return len(days) - bisect(days, last.as_of) > LOAD_DAYS

    def _news_since(self, last: Timeline) -> date:
        """The earliest day that a line may tell of, if it is not to count as a late report."""
        if self._story.settings.approval:
            return _days_before(self._story.draft.selected.as_of or date.min, APPROVAL_DAYS)
        return _days_before(last.as_of or date.min)

    def _add_approved_corrections(self, added: list[ShownLine]) -> None:
        """Log the new words that had to wait for approval when their line was withdrawn."""
        corrected = {each.corrects for each in self._lines}
        for old in self._lines[:]:
            if old.withdrawal and old.withdrawal.reason == "corrected" and old.id not in corrected:
                own = (e for e in added if (e.day, e.quote.article_id) == (old.day, old.article_id))
                if new := next(own, None):
                    self._correct(old, new.quote)

    def _correct(self, old: LoggedLine, new: Quote) -> None:
        line = ShownLine("correction", old.day, new)
        self._append(line, old.audience, is_major=old.is_major, corrects=old.id)

    def _is_major(self, line: ShownLine) -> bool:
        earlier = [each for each in self._lines if each.is_major]
        return not self._having(line, earlier) and is_major(self._story, line, earlier)

    def _send(self, line: ShownLine, audience: Iterable[When]) -> None:
        """Log the line for those of the audience who have not had it."""
        if audience := tuple(audience):
            told = {when for each in self._having(line, self._lines) for when in each.audience}
            if rest := tuple(each for each in audience if each not in told):
                self._append(line, rest, is_major=line.kind == "major")

    def _append(
        self,
        line: ShownLine,
        audience: tuple[When, ...],
        *,
        is_major: bool,
        corrects: str | None = None,
    ) -> None:
        # Other outlets are not named, since one may retract its copy while the line stands.
        quote = recast(self._as_reported(line), Quote, also=())
        number = self._next_number()
        id = short_hash((self._name, number, self._key(quote)))
        about = line.kind, audience, is_major, line.day, quote.article_id, quote.source
        words = quote, self._reworded(quote)
        self._lines.append(LoggedLine(number, id, self._now, *about, *words, corrects))

    def _as_reported(self, line: ShownLine) -> Quote:
        """A reworded line is logged in its article's words, so that it outlasts the rewording."""
        found = candidate_for(self._story, line.day, line.quote) if line.quote.edited else None
        words = self._reworded(found.quote) if found else None
        return found.quote if found and words and words.text == line.quote.text else line.quote

    def _reworded(self, quote: Quote) -> Quote | None:
        shown = self._story.overrides.reworded(quote)
        return None if shown is quote else shown

    def _having(self, line: ShownLine, logged: Iterable[LoggedLine]) -> list[LoggedLine]:
        key = self._key(line.quote)
        return [each for each in logged if each.quote and self._key(each.quote) == key]

    def _key(self, quote: Quote) -> tuple[str, str]:
        return quote.article_id, original_text(self._story, quote)

    def _next_number(self) -> int:
        self._number += 1
        return self._number


def _has_grown(last: Timeline, fresh: Timeline) -> bool:
    """Whether a recent day has a new report. If not, any change is a re-rank."""
    totals = {log.date: log.total for log in last.logs}
    return any(log not in last.logs and log.total >= totals.get(log.date, 0) for log in fresh.logs)


def _is_fresh(line: ShownLine, since: date) -> bool:
    reported = reported_at(line.quote).date() if line.quote.published else line.day
    return line.day >= max(since, _days_before(reported))


def _days_before(day: date, days: int = FRESH_DAYS) -> date:
    return date.fromordinal(max(day.toordinal() - days, 1))


def _best_of_its_day_first(line: ShownLine) -> tuple[date, float]:
    return line.day, -(line.importance or 0)
