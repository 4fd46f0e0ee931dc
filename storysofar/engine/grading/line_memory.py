"""What has been worked out about a story's lines, kept from one ranking to the next."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from storysofar.engine.domain.day_digest import CandidateLine, DayDigest
from storysofar.engine.domain.model_protocols import LineScores
from storysofar.engine.grading.line_importance import LineGrade


@dataclass(slots=True, eq=False)
class KnownLine:
    """One line under one day. It is the same object for as long as it reads the same."""

    line: CandidateLine
    scores: LineScores | None = None
    # The rest depends on the story's subject, through these terms and the chief ones.
    terms: tuple[str, ...] = ()
    on_story: float | None = None
    in_log: dict[int, LineGrade] = field(default_factory=dict)  # by its thread's other reports

    def reads_as(self, line: CandidateLine) -> bool:
        """Given the same article and text. How widely a line is reported makes no difference."""
        ours, theirs = self.line.quote, line.quote
        return (
            (ours.url, ours.published, ours.updated)
            == (theirs.url, theirs.published, theirs.updated)
            and (ours.dates, ours.edited) == (theirs.dates, theirs.edited)
            and self.line.gist == line.gist
        )


class LineMemory:
    def __init__(self) -> None:
        self._days: dict[date, dict[tuple[str, str], KnownLine]] = defaultdict(dict)
        # Of every line that has been measured since the chief terms last changed.
        self._terms: dict[date, set[str]] = defaultdict(set)

    def __len__(self) -> int:
        return sum(map(len, self._days.values()))

    def of(self, day: date, line: CandidateLine) -> KnownLine:
        lines, key = self._days[day], (line.quote.article_id, line.quote.text)
        if (known := lines.get(key)) and known.line is line:
            return known
        if not (known and known.reads_as(line)):
            known = lines[key] = KnownLine(line)
        known.line = line
        return known

    def note_terms(self, day: date, known: KnownLine, terms: tuple[str, ...]) -> None:
        """Note that the line has been measured by the counts of these terms."""
        known.terms = terms
        self._terms[day].update(terms)

    def keep_only(self, digests: Iterable[DayDigest]) -> None:
        """Forget the lines that these days no longer have."""
        for digest in digests:
            if lines := self._days.get(digest.day):
                kept = {(each.quote.article_id, each.quote.text) for each in digest.candidates}
                for key in lines.keys() - kept:
                    del lines[key]

    def forget_subject(self, terms: set[str] | None) -> set[date]:
        """Forget how lines with these terms, or all lines, fit the story. Returns their days."""
        if terms is None:
            days, self._terms = set(self._days), defaultdict(set)
        else:
            days = {day for day, own in self._terms.items() if not own.isdisjoint(terms)}
        for known in (each for day in days for each in self._days[day].values()):
            if terms is None or not terms.isdisjoint(known.terms):
                known.on_story, known.in_log = None, {}
        return days
