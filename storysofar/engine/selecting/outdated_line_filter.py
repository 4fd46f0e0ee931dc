"""Keeping out of a day's entry what was denied or overtaken that same day."""

import heapq
from collections.abc import Iterable, Sequence
from datetime import date
from functools import partial

from storysofar.engine.domain.day_digest import CandidateLine
from storysofar.engine.domain.lazy_property import lazy_property
from storysofar.engine.domain.timeline_types import Quote, moment_of, reported_at
from storysofar.engine.grading.answer_sheet import AnsweredPairs
from storysofar.engine.grading.line_grader import LineGrader
from storysofar.engine.language import cosine, figures, has_toll
from storysofar.engine.similarity.thread_grouping import (
    CONCEIVABLE,
    SURE,
    AnsweredPairModel,
    Threads,
)

# The encoder is slow, so a line is compared with only this many reports, the nearest in words.
COMPARED = 40
# Two figures are compared if their lines are this alike. Tolls are compared in any words.
MIN_COSINE_OF_FIGURES = 0.2
# A later day's figure replaces the day's own only if the entry could print it instead.
MIN_FITNESS_IF_LATER = 0.5
# A report of the day itself need be only this sound, since the line that it overtook is wrong.
MIN_SOUND_TO_REPLACE = 0.2


class SameDayReports:
    """What was reported on a day, or later about it. Editors' posts count too."""

    def __init__(self, day: date, reports: Iterable[CandidateLine], grader: LineGrader) -> None:
        self._day, self._reports, self._grader = day, reports, grader
        self._pairs, self._read = grader.pairs, partial(grader.read, day)
        self._overtaking: dict[Quote, CandidateLine | None] = {}

    @lazy_property
    def _by_text(self) -> dict[str, CandidateLine]:
        """The first report in each wording. Most days are never asked, so it is made on demand."""
        found: dict[str, CandidateLine] = {}
        for each in self._reports:
            found.setdefault(each.quote.text, each)
        return found

    def current(self, quote: Quote) -> Quote | None:
        """The quote or, in its place, the report that overtook it, if that can be printed."""
        if not (newer := self.overtaking(quote)):
            return quote
        is_sound = self._read(newer).sound >= MIN_SOUND_TO_REPLACE
        return (
            newer.quote
            if is_sound and not self._grader.is_refused(self._day, newer.quote)
            else None
        )

    def overtaking(self, quote: Quote) -> CandidateLine | None:
        """The last of the reports that may have made the quote wrong, one after another."""
        if quote not in self._overtaking:
            self._overtaking[quote] = self._find_overtaking(quote)
        return self._overtaking[quote]

    def _find_overtaking(self, quote: Quote) -> CandidateLine | None:
        rivals = self._rivals(quote)
        answered = dict(self._grader.compared(quote, rivals))
        # A language model is also asked about each report that would take the quote's place.
        while newer := self._end_of_chain(quote, rivals, answered):
            more = self._grader.compared(newer.quote, [quote, *rivals])
            if more.keys() <= answered.keys():
                break
            answered |= more
        return newer

    def _end_of_chain(
        self, quote: Quote, others: Sequence[Quote], answered: AnsweredPairs
    ) -> CandidateLine | None:
        pairs = AnsweredPairModel(self._pairs, answered)
        rivals = {each: pairs.relation(quote.text, each.text) for each in others}
        if all(each.conflicts < CONCEIVABLE for each in rivals.values()):
            return None
        related = (each for each in rivals if rivals[each].related >= CONCEIVABLE)
        quotes = sorted([*related, quote], key=moment_of)

        def is_comment(place: int) -> bool:
            return (
                quotes[place] != quote and self._read(self._by_text[quotes[place].text]).is_comment
            )

        overtaken = Threads(quotes, pairs, is_comment, answered).overtaken
        chain = [quotes.index(quote)]
        while (last := overtaken[chain[-1]]).chance >= CONCEIVABLE and last.by not in chain:
            chain.append(last.by)
        return self._by_text[quotes[chain[-1]].text] if chain[1:] else None

    def _rivals(self, quote: Quote) -> Sequence[Quote]:
        """The reports that might overtake it: of another time that day, or with another figure."""
        moment, numbers, relation = moment_of(quote), figures(quote.text), self._pairs.relation
        is_of_the_day, is_toll = reported_at(quote).date() <= self._day, has_toll(quote.text)

        def is_of_another_time(other: Quote) -> bool:
            is_that_day = is_of_the_day and reported_at(other).date() <= self._day
            return is_that_day and moment_of(other) != moment

        def has_other_figure(other: Quote) -> bool:
            if not (numbers and figures(other.text) - numbers):
                return False
            is_alike = cosine(quote.text, other.text) >= MIN_COSINE_OF_FIGURES
            return is_alike or (is_toll and has_toll(other.text))

        def has_rival_figure(other: CandidateLine) -> bool:
            if relation(quote.text, other.quote.text).conflicts < SURE:
                return False
            if reported_at(other.quote).date() <= self._day:
                return True
            scores = self._read(other)
            return scores.sound * scores.dated >= MIN_FITNESS_IF_LATER

        others = (each for text, each in self._by_text.items() if text != quote.text)
        nearest = heapq.nlargest(COMPARED, others, key=lambda e: cosine(quote.text, e.quote.text))
        possible = [e for e in nearest if is_of_another_time(e.quote) or has_other_figure(e.quote)]
        self._grader.models.prepare(quote.text, [each.quote.text for each in possible])
        return [e.quote for e in possible if is_of_another_time(e.quote) or has_rival_figure(e)]
