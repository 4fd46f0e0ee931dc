"""Whether two sentences that look alike say the same thing."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Generic, TypeVar

from storysofar.engine.text.cues import Cued
from storysofar.engine.text.words import CACHED_SENTENCES, term_set, terms

# WILSON's threshold (section 2.3.1): at this cosine, two sentences are about the same thing.
REPEAT_COSINE = 0.5
# A lead uses at least this share of its headline's terms.
TITLE_SHARE = 0.4
CACHED_PAIRS = 8_192

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_CALENDAR_DATE = Cued(
    rf"\b(?:[A-Z][a-z]{{2,5}}day,? )?(?:{_MONTH} \d\d?|\d\d? {_MONTH})(?: ?,? \d{{4}})?\b",
    cues="Jan,Feb,Mar,Apr,May,Ju,Aug,Sep,Oct,Nov,Dec",
)
_NEGATION = Cued(r"\b(?:not|never|cannot)\b|n['’]t\b", cues="not,never,n't,n’t")
_MAGNITUDES = term_set("dozens hundreds thousands millions billions")
# One word from each side, in two otherwise matching reports, is news and no rewording.
_OPPOSITES = [
    (term_set(one), term_set(other))
    for one, other in (
        ("approved passed upheld accepted", "rejected blocked vetoed overturned"),
        ("killed dead died", "injured wounded survived alive"),
        ("closed shut suspended halted", "reopened opened resumed"),
        ("arrested detained jailed", "released freed"),
        ("convicted guilty", "acquitted cleared"),
        ("missing", "found rescued"),
        ("confirmed admitted", "denied"),
        ("rose raised gained", "fell cut dropped"),
        ("won", "lost"),
    )
]

T = TypeVar("T")


def resembles(text: str, other: str) -> bool:
    ours, theirs = undated_terms(text), undated_terms(other)
    if not ours or not theirs:
        return _CALENDAR_DATE.remove(text) == _CALENDAR_DATE.remove(other)
    return len(ours & theirs) ** 2 >= REPEAT_COSINE**2 * len(ours) * len(theirs)


class Alike(Generic[T]):
    """Some sentences, each with a value, to be found again by those that resemble them."""

    def __init__(self) -> None:
        self._lines: list[tuple[int, int, str, T]] = []
        self._bits: dict[str, int] = {}

    def add(self, text: str, value: T) -> None:
        for term in (terms := undated_terms(text)).difference(self._bits):
            self._bits[term] = 1 << len(self._bits)
        self._lines.append((self._mask(terms), len(terms), text, value))

    def resembling(self, text: str) -> list[T]:
        terms = undated_terms(text)
        mask, least = self._mask(terms), REPEAT_COSINE**2 * len(terms)
        return [
            value
            for others, size, other, value in self._lines
            if (shared := (mask & others).bit_count()) * shared >= least * size
            and resembles(text, other)
        ]

    def _mask(self, terms: Iterable[str]) -> int:
        """As the bits of an integer, so that comparing two sets is one operation."""
        return sum(filter(None, map(self._bits.get, terms)))


@lru_cache(maxsize=CACHED_SENTENCES)
def undated_terms(text: str) -> frozenset[str]:
    """Less its calendar dates, whose many words would make any two short sentences look alike."""
    return term_set(_CALENDAR_DATE.remove(text))


def repeats(text: str, earlier: str) -> bool:
    """Whether `text` adds nothing to `earlier`. A changed figure is no repeat."""
    return resembles(text, earlier) and not changes_fact(text, earlier)


@lru_cache(maxsize=CACHED_PAIRS)
def changes_fact(text: str, earlier: str) -> bool:
    """Whether `text` has a new number, counts something differently, or says the opposite."""
    return _changes_figure(figures(text), figures(earlier)) or _opposes(text, earlier)


@lru_cache(maxsize=CACHED_PAIRS)
def contradicts(text: str, other: str) -> bool:
    """Whether both count the same thing and differ, or one says the opposite of the other."""
    for before, number, after in figures(text):
        rivals = [
            n for b, n, a in figures(other) if (after and a == after) or (before and b == before)
        ]
        if rivals and number not in rivals:
            return True
    return _opposes(text, other)


def _opposes(text: str, other: str) -> bool:
    if bool(_NEGATION.search(text)) != bool(_NEGATION.search(other)):
        return True
    ours, theirs = term_set(text), term_set(other)
    gained, lost = ours - theirs, theirs - ours
    return any((gained & a and lost & b) or (gained & b and lost & a) for a, b in _OPPOSITES)


@lru_cache(maxsize=CACHED_SENTENCES)
def figures(text: str) -> tuple[tuple[str, str, str], ...]:
    """Each number in the text, between the terms on either side, which tell what it counts."""
    padded = ("", *terms(text), "")
    triples = zip(padded, padded[1:], padded[2:], strict=False)
    return tuple(each for each in triples if each[1][0].isdigit() or each[1] in _MAGNITUDES)


def _changes_figure(
    new: tuple[tuple[str, str, str], ...], old: tuple[tuple[str, str, str], ...]
) -> bool:
    for before, number, after in new:
        in_its_place = [n for b, n, a in old if (b, a) == (before, after)]
        counting_the_same = [n for _, n, a in old if a == after]
        if number not in (in_its_place or counting_the_same or [n for _, n, _ in old]):
            return True
    return False


def heads(title: str, text: str, share: float = TITLE_SHARE) -> bool:
    """Whether the title tells the same news as the text."""
    shared = len(term_set(title) & term_set(text))
    return shared >= max(2, share * len(term_set(title))) and not contradicts(title, text)
