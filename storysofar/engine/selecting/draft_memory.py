"""What one draft of a story hands on to the next, so that only what has changed is graded again.

Nothing in it changes a result. Each part is dropped when anything that it rests on changes.
"""

from collections.abc import Collection
from dataclasses import replace
from datetime import date

from storysofar.engine.day_logs.threaded_logs import ThreadMemory
from storysofar.engine.domain.day_digest import DayDigest
from storysofar.engine.domain.settings import Settings
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.grading.line_memory import LineMemory
from storysofar.engine.selecting.day_line_ranking import DayLines, DayOffer


class DraftMemory:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.lines = LineMemory()
        # Under approval, the published logs and the proposed ones are threaded by turns.
        self.threads, self.approved_threads = ThreadMemory(), ThreadMemory()
        self._offers: dict[date, DayOffer] = {}

    def suits(self, settings: Settings) -> bool:
        old, new = ((s.parsed_method, s.keywords, s.prefer) for s in (self._settings, settings))
        return old == new

    def offer(self, lines: DayLines, grader: LineGrader) -> DayOffer:
        if grader.sheet:  # It must see every question again, to tell which are still open.
            return DayOffer(lines, grader)
        if not (kept := self._offers.get(lines.day)) or kept.lines != lines:
            # The filter has been applied, and would keep its whole draft in memory.
            kept = self._offers[lines.day] = DayOffer(lines, replace(grader, allows=None))
        return kept

    def update(self, digests: Collection[DayDigest], terms: set[str] | None) -> None:
        """Take note of new digests, and of the terms that `StorySubject.update` returned."""
        self.lines.keep_only(digests)
        for day in self.lines.forget_subject(terms) & self._offers.keys():
            self._offers[day].forget_grades()
        for digest in digests:
            self._offers.pop(digest.day, None)
