"""Telling a new development from the retelling of an old one."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain
from typing import Generic, TypeVar

from storysofar.engine.judging.counts import counts
from storysofar.engine.judging.matter import matter_of, what_happened
from storysofar.engine.text.cues import Cued
from storysofar.engine.text.facts import REPEAT_COSINE, repeats
from storysofar.engine.text.words import CACHED_SENTENCES, distinct_terms

# Each term remembers only its latest few sentences, which keeps a flooded day linear.
REMEMBERED = 16
# Of the sentences that share most terms with a new one, this many are read. One that holds less
# than this share of its terms cannot be like enough.
COMPARED, FEWEST_SHARED = 6, REPEAT_COSINE**2
# Two short sentences look alike for naming one place, so the rest must have this cosine too.
SAME_HAPPENING = 0.4
# In a flash, one changed word is the news, so it must share this many terms or all that it has.
FEWEST_TERMS = 3

_UNCONFIRMED = Cued(
    r"(?i)\b(?:rumou?r\w*|un(?:confirmed|verified|identified)|apparently|no information"
    r"|(?:could|would) not (?:be )?(?:confirm|verif)\w*)\b",
    cues="rumo,confirm,verif,unidentified,apparently,no information",
)
# A report that something is over repeats most of the words that said it had begun.
_OVER = re.compile(
    r"(?i)\b(?:(?:called|broken?) off|under control|put out|brought (?:out|up|to)|safe(?:ly)?"
    r"|alive|unharmed|again|back|no longer|(?:is|was|are|were) over|freed|released|rescued|found"
    r"|ended|lifted|restored|resumed|reopened|cancell?ed|withdr[ae]wn?|extinguished|contained"
    r"|abandoned|dropped|cleared|recovered|returned|caught|surrendered|settled|averted)\b"
)

T = TypeVar("T")


@lru_cache(maxsize=CACHED_SENTENCES)
def is_unconfirmed(text: str) -> bool:
    return bool(_UNCONFIRMED.search(text))


def retells(text: str, earlier: str) -> bool:
    """To confirm a rumour is news, as is an ending, or "France backs it" after "Japan backs it"."""
    return (
        says_the_same(text, earlier)
        and is_unconfirmed(text) >= is_unconfirmed(earlier)
        and bool(_OVER.search(text)) <= bool(_OVER.search(earlier))
        and not matter_of(text).names_others(matter_of(earlier))
        and _tolls(text) <= _tolls(earlier)
    )


def says_the_same(text: str, earlier: str) -> bool:
    """Whoever it is said of, and however surely."""
    if not repeats(text, earlier):
        return False
    ours, theirs = what_happened(text), what_happened(earlier)
    alike = SAME_HAPPENING * math.sqrt(len(ours) * len(theirs))
    return len(ours & theirs) >= max(alike, min(len(ours), FEWEST_TERMS))


def _tolls(text: str) -> set[tuple[str, float]]:
    return {(count.what, count.number) for count in counts(text) if count.of_people}


class Told(Generic[T]):
    """The sentences so far, each with a value, to be found again by those that retell them."""

    def __init__(self) -> None:
        self._items: list[tuple[str, T]] = []
        self._by_term: dict[str, list[int]] = defaultdict(list)
        self._by_text: dict[str, list[int]] = defaultdict(list)

    def add(self, text: str, value: T) -> None:
        for places in (self._by_text[text], *(self._by_term[t] for t in distinct_terms(text))):
            places.append(len(self._items))
        self._items.append((text, value))

    def forget_last(self) -> None:
        text, _ = self._items.pop()
        for places in (self._by_text[text], *(self._by_term[t] for t in distinct_terms(text))):
            places.pop()

    def retold_by(self, text: str) -> Iterator[T]:
        """The closest first."""
        yield from (self._items[place][1] for place in self._by_text.get(text, ()))
        terms = distinct_terms(text)
        shared = Counter(chain.from_iterable([self._by_term[term][-REMEMBERED:] for term in terms]))
        close = [place for place, count in shared.items() if count >= FEWEST_SHARED * len(terms)]
        for place in sorted(close, key=lambda place: -shared[place])[:COMPARED]:
            earlier, value = self._items[place]
            if retells(text, earlier):
                yield value
