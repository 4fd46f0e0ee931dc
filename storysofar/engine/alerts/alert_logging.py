"""Bringing a story's log of alerts up to date with a new ranking.

Unlike the timeline, the log depends on the order in which articles came: it is what was news then.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import date, datetime

from storysofar.engine.alerts.major_news import is_major
from storysofar.engine.alerts.shown_lines import ShownLine, original_text, shown_lines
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

_AUDIENCES: dict[LineKind, tuple[When, ...]] = {
    "major": ("major", "key-points", "entries", "revisions"),
    "key-point": ("key-points", "revisions"),
    "entry": ("entries", "revisions"),
    "latest": ("revisions",),
}


class AlertLogUpdate:
    """One update of a log. Take its steps, and then the `result`."""

    def __init__(self, log: AlertLog, name: str, story: EditedStory, now: datetime) -> None:
        self._log, self._name, self._story, self._now = log, name, story, now
        self._lines, self._number = list(log.lines), log.number
        self._withdrawn, self._backfilling = WithdrawnLines(story), log.backfilling

    def result(self) -> AlertLog:
        log, lines = self._log, self._lines
        if (tuple(lines), self._backfilling) == (log.lines, log.backfilling):
            return log
        major = [each for each in lines if each.is_major][-KEPT_LINES:]
        others = [each for each in lines if not each.is_major][-KEPT_LINES:]
        kept = tuple(sorted(major + others, key=lambda each: each.number))
        return AlertLog(kept, max(self._number, log.number + 1), self._backfilling)

    def check_lines(self) -> None:
        """Withdraw the lines that no longer stand, and log the corrections of any."""
        for place, line in enumerate(self._lines[:]):
            if not (quote := line.quote):
                continue
            if not (reason := self._withdrawn.reason(line.day, quote)):
                self._lines[place] = self._as_worded_now(line, quote)
                continue
            gone = Withdrawal(self._next_number(), self._now, reason)
            self._lines[place] = replace(line, quote=None, reworded=None, withdrawal=gone)
            if reason == "corrected" and (new := self._withdrawn.correction(line.day, quote)):
                shown = ShownLine("correction", line.day, new)
                self._append(shown, line.audience, is_major=line.is_major, corrects=line.id)

    def add_history(self, timeline: Timeline) -> None:
        """Log a timeline's major lines for no one, so that their repeats are known later."""
        for line in sorted(shown_lines(timeline), key=lambda each: each.day):
            if self._is_major(line) and not self._withdrawn.reason(line.day, line.quote):
                self._append(line._replace(kind="major"), (), is_major=True)

    def add_news(
        self, last: Timeline, fresh: Timeline, wanted: Collection[When], *, filling: bool
    ) -> None:
        """Log what `fresh` adds to `last`: its major lines, and the others that are `wanted`."""
        was_filling, self._backfilling = self._backfilling, filling
        if filling or fresh.as_of is None:
            return
        if was_filling:
            self.add_history(fresh)
            return
        lines = list(shown_lines(fresh))
        for line in sorted(self._breaking(lines, last, fresh), key=_best_of_its_day_first):
            if self._is_major(line):
                self._send(line._replace(kind="major"), _AUDIENCES["major"])
        if last.as_of is None:
            self.add_history(fresh)
        before = {(each.kind, self._key(each.quote)) for each in shown_lines(last)}
        for line in lines:
            if (line.kind, self._key(line.quote)) not in before:
                self._send(line, (each for each in _AUDIENCES[line.kind] if each in wanted))

    def _breaking(self, lines: list[ShownLine], last: Timeline, fresh: Timeline) -> list[ShownLine]:
        """The lines that are news now, and have not come up by a re-rank or with a backfill."""
        story, newest = self._story, last.as_of or fresh.as_of or date.max
        if last.as_of is None:  # A story that starts with days of old reports is being loaded.
            first = min(story.draft.story.published, default=newest)
            if min((newest - first).days, (self._now.date() - newest).days) > FRESH_DAYS:
                return []
        totals = {log.date: log.total for log in last.logs}
        has_grown = any(e not in last.logs and e.total >= totals.get(e.date, 0) for e in fresh.logs)

        def is_fresh(line: ShownLine) -> bool:
            reported = reported_at(line.quote).date() if line.quote.published else line.day
            return (max(newest, reported) - line.day).days <= FRESH_DAYS

        has_news = has_grown or story.settings.approval
        return [each for each in lines if (has_news or each.is_pinned) and is_fresh(each)]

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
        number, quote = self._next_number(), recast(line.quote, Quote, also=())
        id = short_hash((self._name, number, self._key(quote)))
        about = line.kind, audience, is_major, line.day, quote.source, quote
        self._lines.append(LoggedLine(number, id, self._now, *about, corrects=corrects))

    def _as_worded_now(self, line: LoggedLine, quote: Quote) -> LoggedLine:
        original = replace(quote, text=original_text(self._story, quote)) if quote.edited else quote
        shown = self._story.overrides.reworded(original)
        reworded = shown if shown.text not in (original.text, quote.text) else None
        return line if reworded == line.reworded else replace(line, reworded=reworded)

    def _having(self, line: ShownLine, logged: Iterable[LoggedLine]) -> list[LoggedLine]:
        key = self._key(line.quote)
        return [each for each in logged if each.quote and self._key(each.quote) == key]

    def _key(self, quote: Quote) -> tuple[str, str]:
        return quote.article_id, original_text(self._story, quote)

    def _next_number(self) -> int:
        self._number += 1
        return self._number


def _best_of_its_day_first(line: ShownLine) -> tuple[date, float]:
    return line.day, -(line.importance or 0)
