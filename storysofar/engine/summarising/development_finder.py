"""Finds the lines of a day's log. A summary favours what was said most; a log keeps all news."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from storysofar.engine.domain.day_digest import LogCandidate
from storysofar.engine.domain.excerpt import Sentence
from storysofar.engine.language import has_toll, is_boilerplate, stands_alone
from storysofar.engine.similarity.copy_detection import CopyIndex
from storysofar.engine.summarising.copy_deduplication import quoted
from storysofar.engine.summarising.period_excerpts import ArticleSentences, SourcedSentence

# A flooded day keeps its newest, and of the rest its tolls and what was most reported.
MAX_DEVELOPMENTS, NEWEST = 500, 250
# An update often keeps its lead and changes what is just below it.
LEAD_SENTENCES = 3


@dataclass(slots=True, eq=False)
class _LogItem:
    lead: SourcedSentence  # the first that its article gave to the log
    reports: list[SourcedSentence]  # its own, then each copy
    whole: list[SourcedSentence] = field(default_factory=list)  # the copies that cut nothing


class DevelopmentFinder:
    """Finds one day's log, each time that the day changes."""

    def __init__(self) -> None:
        self._opening = cache(_opening)

    def of(self, published: Sequence[ArticleSentences]) -> tuple[tuple[LogCandidate, ...], int]:
        """From a day's articles, earliest first: its log, newest first, and how many were cut."""
        found = self._items(published)
        found.sort(key=lambda item: item.lead.excerpt.moment, reverse=True)
        older = sorted(found[NEWEST:], key=_priority)
        omitted = set(older[: max(len(found) - MAX_DEVELOPMENTS, 0)])
        kept = [item for item in found if item not in omitted]
        # Of those of one moment, a clean lead goes on top, and so is its thread's current report.
        kept.sort(key=lambda each: (-each.lead.excerpt.moment, *_lead_order(each.lead.sentence)))
        return tuple(map(_log_candidate, kept)), len(omitted)

    def _items(self, published: Sequence[ArticleSentences]) -> list[_LogItem]:
        """Each article's lead or, if that is a copy, its next new sentence; and any toll."""
        found, logged, passed_over = [], CopyIndex[_LogItem](), CopyIndex[None]()
        for article in published:
            lead = None
            for place, sourced in enumerate(self._opening(article)):
                text = sourced.sentence.text
                if original := logged.original_of(text):
                    original.value.reports.append(sourced)
                    original.value.whole += [sourced] * original.is_whole
                elif not place or has_toll(text) or not (lead or passed_over.original_of(text)):
                    lead = lead or sourced
                    found.append(_LogItem(lead, [sourced]))
                    logged.add(text, found[-1])
                else:
                    passed_over.add(text, None)
        return found


def _opening(article: ArticleSentences) -> tuple[SourcedSentence, ...]:
    """The article's first sentences that stand alone, or else just its first."""
    opening = [s for s in article.sentences[:LEAD_SENTENCES] if not is_boilerplate(s.sentence.text)]
    return tuple([each for each in opening if stands_alone(each.sentence.text)] or opening[:1])


def _priority(item: _LogItem) -> tuple[bool, int, float]:
    own = item.reports[0]
    return has_toll(own.sentence.text), len(item.reports), own.excerpt.moment


def _lead_order(sentence: Sentence) -> tuple[bool, int]:
    return not stands_alone(sentence.text), sentence.position


def _log_candidate(item: _LogItem) -> LogCandidate:
    sourced = item.reports[0]
    return LogCandidate(
        quoted(sourced, item.whole),
        sourced.excerpt.version,
        gist=sourced.excerpt.gist,
        articles=len(item.reports),
        last=item.reports[-1].excerpt.moment,
    )
