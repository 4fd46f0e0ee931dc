"""A day's developments. A summary favours what was said most; this keeps all that was new."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache, partial
from itertools import takewhile
from operator import eq

from storysofar.engine.domain.digest import Reported
from storysofar.engine.domain.excerpt import earliest_first
from storysofar.engine.judging.counts import counts
from storysofar.engine.judging.retelling import Told
from storysofar.engine.judging.signs import is_furniture, stands_alone
from storysofar.engine.judging.superseding import superseded
from storysofar.engine.summarising.fitness import Fitness
from storysofar.engine.summarising.period import Account, Statement
from storysofar.engine.summarising.syndication import MAX_OUTLETS, Sifted, quoted
from storysofar.engine.text.facts import figures
from storysofar.engine.text.verbs import main_verb

# A flooded day keeps its newest, and of the rest its tolls and what was most reported.
MAX_DEVELOPMENTS, NEWEST = 500, 250
# An update often keeps its lead and changes a figure just below it.
LEAD_SENTENCES = 3
# Below the leads of all but a day's last so many articles, only a toll is looked for.
CLOSELY_READ = 200

_Statements = tuple[Statement, ...]


@dataclass(slots=True, eq=False)
class _Item:
    reports: list[Statement]  # one from each article; the first is its own
    has_toll: bool
    is_logged: bool  # or else only a detail below a lead, which is no news when it comes again
    order: tuple[date, float, str]  # of its article


class Developments:
    """Reads a day's articles in order. After a change, it goes back only as far as that."""

    def __init__(self, fitness: Fitness) -> None:
        self._told: Told[_Item] = Told()
        self._found: list[_Item] = []
        self._read: list[_Statements] = []  # each article's leads
        self._effects: list[list[_Item]] = []  # the items that they began or joined
        self._leads = cache(_leads)
        self._reported = lru_cache(2 * MAX_DEVELOPMENTS)(partial(_reported, fitness))
        quote = cache(quoted)
        self._superseded = lru_cache(1)(lambda *among: superseded([quote(s) for s in among]))

    def of(self, published: Sequence[Account], sifted: Sifted) -> tuple[tuple[Reported, ...], int]:
        """From a day's articles, earliest first: what each was the first to say, newest first.

        Also how many more there were.
        """
        close = len(published) - CLOSELY_READ
        self._catch_up([self._leads(each, n >= close) for n, each in enumerate(published)])
        found = self._logged()
        older = sorted(found[NEWEST:], key=_standing)
        omitted = set(older[: max(len(found) - MAX_DEVELOPMENTS, 0)])
        copied = {_words(each): (each, *copies) for each, copies in sifted.copies.items()}
        kept = (tuple(each.reports) for each in found if each not in omitted)
        log = [self._reported(each, copied.get(_words(each[0]), each[:1])) for each in kept]
        return tuple(log), len(omitted)

    def _catch_up(self, leads: list[_Statements]) -> None:
        same = sum(takewhile(bool, map(eq, leads, self._read)))
        while len(self._effects) > same:
            for item in self._effects.pop():
                item.reports.pop()
                if not item.reports:  # It is among the last, as are all that its article began.
                    self._found.pop()
                    self._told.forget_last()
        self._effects += map(self._take, leads[same:])
        self._read = leads

    def _take(self, leads: _Statements) -> list[_Item]:
        touched, is_first = [], True
        for place, statement in enumerate(leads):
            text = statement.sentence.text
            earlier = (each for each in self._told.retold_by(text) if place or each.is_logged)
            if not (item := next(earlier, None)):
                toll, order = _has_toll(text), earliest_first(statement.excerpt)
                item = _Item([], toll, is_first or toll, order)
                self._told.add(text, item)
                self._found.append(item)
                is_first = False
            if item not in touched:
                item.reports.append(statement)
                touched.append(item)
        return touched

    def _logged(self) -> list[_Item]:
        """Newest first. Of one article's lines, one that overtakes a figure, and then its lead."""
        recent = self._found[-MAX_DEVELOPMENTS:]
        counting = [item for item in recent if counts(item.reports[0].sentence.text)]
        places = self._superseded(*(item.reports[0] for item in counting))
        overtaking = {counting[later] for later in places.values()}
        logged = [item for item in self._found if item.is_logged or item in overtaking]
        logged.sort(key=lambda item: (item.order, item in overtaking), reverse=True)
        return logged


def _leads(account: Account, closely: bool) -> _Statements:
    opening = [s for s in account.statements[:LEAD_SENTENCES] if not is_furniture(s.sentence.text)]
    whole = [each for each in opening if stands_alone(each.sentence.text)] or opening[:1]
    return *whole[:1], *(each for each in whole[1:] if _is_detail(each.sentence.text, closely))


def _is_detail(text: str, closely: bool) -> bool:
    tells = figures(text) and main_verb(text).form != "pluperfect"
    return bool(tells) and (closely or _has_toll(text))


def _has_toll(text: str) -> bool:
    return any(count.of_people for count in counts(text))


def _words(statement: Statement) -> tuple[str, str]:
    return statement.excerpt.article_id, statement.sentence.text


def _standing(item: _Item) -> tuple[bool, int, float]:
    return item.has_toll, len(item.reports), item.reports[0].excerpt.moment


def _reported(fitness: Fitness, reports: _Statements, with_copies: _Statements) -> Reported:
    statement, *copies = with_copies
    outlets = dict.fromkeys(filter(None, (each.excerpt.source for each in (*reports, *copies))))
    # With no clue from the day's other lines, so that where midnight falls does not matter.
    sound, _ = fitness.of(statement)
    return Reported(
        quoted(statement, copies),
        statement.excerpt.version,
        sound=sound,
        gist=statement.excerpt.gist,
        outlets=tuple(outlets)[:MAX_OUTLETS],
        articles=len(reports),
        last=reports[-1].excerpt.moment,
    )
