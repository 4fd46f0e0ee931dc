"""A day's developments. A summary favours what was said most; this keeps all that is no copy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from storysofar.engine.domain.digest import LogCandidate
from storysofar.engine.domain.excerpt import Sentence
from storysofar.engine.english.casualties import has_toll
from storysofar.engine.english.line_flaws import is_furniture, stands_alone
from storysofar.engine.similarity.copies import CopyIndex
from storysofar.engine.summarising.period_excerpts import ArticleSentences, SourcedSentence
from storysofar.engine.summarising.syndication import quoted

# A flooded day keeps its newest, and of the rest its tolls and what was most reported.
MAX_DEVELOPMENTS, NEWEST = 500, 250
# An update often keeps its lead and changes what is just below it.
LEAD_SENTENCES = 3

_Statements = tuple[SourcedSentence, ...]


@dataclass(slots=True, eq=False)
class _Item:
    lead: SourcedSentence  # the first that its article gave to the log
    reports: list[SourcedSentence]  # its own, then each copy
    whole: list[SourcedSentence] = field(default_factory=list)  # the copies that cut nothing


class DevelopmentFinder:
    """For one day. What depends on one article is worked out once."""

    def __init__(self) -> None:
        self._opening, self._reported = cache(_opening), lru_cache(2 * MAX_DEVELOPMENTS)(_reported)

    def of(self, published: Sequence[ArticleSentences]) -> tuple[tuple[LogCandidate, ...], int]:
        """From a day's articles, earliest first: its log, newest first, and how many were cut."""
        found = self._items(published)
        found.sort(key=lambda item: item.lead.excerpt.moment, reverse=True)
        older = sorted(found[NEWEST:], key=_standing)
        omitted = set(older[: max(len(found) - MAX_DEVELOPMENTS, 0)])
        kept = [item for item in found if item not in omitted]
        # Of those of one moment, a clean lead goes on top, and so speaks for its thread.
        kept.sort(key=lambda each: (-each.lead.excerpt.moment, *_flaws(each.lead.sentence)))
        return tuple(self._reported(tuple(e.reports), tuple(e.whole)) for e in kept), len(omitted)

    def _items(self, published: Sequence[ArticleSentences]) -> list[_Item]:
        """Each article's lead or, if that is a copy, its next new sentence. Also any toll."""
        found, logged, passed_over = [], CopyIndex[_Item](), CopyIndex[None]()
        for account in published:
            lead = None
            for place, statement in enumerate(self._opening(account)):
                text = statement.sentence.text
                if original := logged.original_of(text):
                    original.value.reports.append(statement)
                    original.value.whole += [statement] * original.is_whole
                elif not place or has_toll(text) or not (lead or passed_over.original_of(text)):
                    lead = lead or statement
                    found.append(_Item(lead, [statement]))
                    logged.add(text, found[-1])
                else:
                    passed_over.add(text, None)
        return found


def _opening(account: ArticleSentences) -> _Statements:
    opening = [s for s in account.statements[:LEAD_SENTENCES] if not is_furniture(s.sentence.text)]
    return tuple([each for each in opening if stands_alone(each.sentence.text)] or opening[:1])


def _standing(item: _Item) -> tuple[bool, int, float]:
    own = item.reports[0]
    return has_toll(own.sentence.text), len(item.reports), own.excerpt.moment


def _flaws(sentence: Sentence) -> tuple[bool, int]:
    return not stands_alone(sentence.text), sentence.position


def _reported(reports: _Statements, whole: _Statements) -> LogCandidate:
    statement = reports[0]
    return LogCandidate(
        quoted(statement, whole),
        statement.excerpt.version,
        gist=statement.excerpt.gist,
        articles=len(reports),
        last=reports[-1].excerpt.moment,
    )
