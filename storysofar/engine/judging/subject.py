"""What a story is about, and measures of whether a line is about it too."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nlargest

from storysofar.engine.domain.digest import Candidate, Digest
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.text.words import distinct_terms, has_keyword, term_set

# A day's articles agree on few terms; the rest would only swell its digest.
TERMS_A_DAY = 60
# A story is known by this many terms, and told from its neighbours by a few more.
CORE_TERMS, KNOWN_TERMS = 10, 30
# Fewer articles than this cannot show that one of them is the odd one out.
FEWEST_ARTICLES = 5
_CALENDAR = term_set("today yesterday Monday Tuesday Wednesday Thursday Friday Saturday Sunday")


def subject_of(published: Iterable[Excerpt]) -> tuple[tuple[str, int], ...]:
    """The terms that most of a day's articles open with, and how many have each."""
    counts = Counter(term for each in published for term in distinct_terms(each.gist.opening))
    return tuple(pair for pair in counts.most_common() if pair[0] not in _CALENDAR)[:TERMS_A_DAY]


class Subject:
    """How many of a story's articles open with each term. The counts are whole, and so exact."""

    def __init__(self, rarity: Mapping[str, float]) -> None:
        self._rarity = rarity
        self._counts: Counter[str] = Counter()
        self._articles = 0
        self._known: dict[str, float] = {}  # the weightiest terms, in order

    @property
    def is_known(self) -> bool:
        return self._articles >= FEWEST_ARTICLES and bool(self._known)

    def update(self, old: Iterable[Digest], new: Iterable[Digest]) -> None:
        for sign, digests in ((-1, old), (1, new)):
            for digest in digests:
                self._articles += sign * digest.published
                self._counts.update({term: sign * count for term, count in digest.subject})
        weights = ((n * self.rarity(term), term) for term, n in self._counts.items() if n > 1)
        self._known = {term: weight for weight, term in nlargest(KNOWN_TERMS, weights)}

    def rarity(self, term: str) -> float:
        """From 0, for a term that every story uses, to 1."""
        return self._rarity.get(term, 1.0)

    def likeness(self, text: str, other: str) -> float:
        """Their cosine, in which the terms that most of the story's articles use hardly count."""
        ours, theirs = term_set(text) - _CALENDAR, term_set(other) - _CALENDAR
        if not (shared := ours & theirs):
            return 0.0
        both, first, second = (math.fsum(map(self._telling, s)) for s in (shared, ours, theirs))
        return both / math.sqrt(first * second)

    def _telling(self, term: str) -> float:
        return (1 - math.sqrt(self._counts[term] / (self._articles + FEWEST_ARTICLES))) ** 2

    def measures(self, candidate: Candidate, keywords: tuple[str, ...]) -> dict[str, float]:
        """Each is roughly from 0 to 1. The subject must be known."""
        gist = candidate.gist
        measures = {"themes cover": self._cover(set(gist.themes))}
        for place, text in (("line", candidate.quote.text), ("opening", gist.opening)):
            measures |= {f"{place} {name}": value for name, value in self._match(text).items()}
            if keywords:
                missing = sum(not has_keyword(text, (each,)) for each in keywords) / len(keywords)
                measures[f"{place} keywords held"] = 1 - missing
                measures[f"{place} lacks keywords"] = missing == 1
        # In a small or loose story, using none of its terms says less.
        focus = self._counts[next(iter(self._known))] / self._articles
        small, typical = 2 / math.sqrt(self._articles), measures["opening against the usual"]
        return measures | {
            "keywords given": bool(keywords),
            "focus": focus,
            "small story": small,
            "small story, against the usual": small * typical,
            "stranger": typical == 0,
            "stranger, by focus": focus * (typical == 0),
        }

    def _match(self, text: str) -> dict[str, float]:
        terms, known, counts = distinct_terms(text) or ("",), self._known, self._counts
        held = [known[term] for term in terms if term in known]
        usual = sum(weight * counts[term] for term, weight in known.items()) / self._articles
        rare = max(1, self._articles / 100)
        rarities = [self.rarity(term) for term in terms]
        shared = (math.sqrt(max(counts[term] - 1, 0) / self._articles) for term in terms)
        novel = (counts[term] <= rare for term in terms)
        return {
            "cover": self._cover(set(terms)),
            "best term": max(held, default=0) / max(known.values()),
            "against the usual": math.sqrt(sum(held) / usual) / 2,
            "typical": 4 * _dot(shared, rarities) / len(terms),
            "novel": _dot(novel, rarities) / (sum(rarities) or 1),
        }

    def _cover(self, terms: set[str]) -> float:
        core = list(self._known.items())[:CORE_TERMS]
        return sum(weight for term, weight in core if term in terms) / sum(w for _, w in core)


def _dot(values: Iterable[float], weights: Iterable[float]) -> float:
    return sum(value * weight for value, weight in zip(values, weights, strict=True))
