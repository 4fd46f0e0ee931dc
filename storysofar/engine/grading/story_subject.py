"""What a story is about, and measures of whether a line is about it too."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from heapq import nlargest
from itertools import chain, islice
from typing import NamedTuple

from storysofar.engine.domain.day_digest import CandidateLine, DayDigest
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import CALENDAR_TERMS, distinct_terms, keywords_in, term_set

# A day's articles agree on few terms; the rest would only swell its digest.
TERMS_A_DAY = 60
# A story is known by this many terms, and told from its neighbours by a few more.
CORE_TERMS, KNOWN_TERMS = 10, 30
# Fewer articles than this cannot show that one of them is the odd one out.
FEWEST_ARTICLES = 5
# A term is novel if only one article opens with it, or no more than one in this many.
NOVEL_ONE_IN = 100


class _TextTerms(NamedTuple):
    """What can be measured of a text without the story's counts."""

    terms: tuple[str, ...]
    rarity: float  # summed over the terms
    keyword_score: float  # the rarity of its rarest keyword, over that of the story's rarest


def subject_of(published: Iterable[Excerpt]) -> tuple[tuple[str, int], ...]:
    """The terms that most of a day's articles open with, and how many have each."""
    counts = Counter(chain.from_iterable([distinct_terms(each.gist.opening) for each in published]))
    useful = (
        (t, n) for t, n in counts.most_common() if t not in CALENDAR_TERMS and not t.isdigit()
    )
    return tuple(islice(useful, TERMS_A_DAY))


class StorySubject:
    """Counts how many of a story's articles open with each term, and measures lines by that."""

    def __init__(self, rarity: Mapping[str, float]) -> None:
        self._rarity = rarity
        self._counts: Counter[str] = Counter()
        self.articles = 0
        self._known: dict[str, float] = {}  # the weightiest terms, in order
        self._core: dict[str, float] = {}  # the first of those, with weights that sum to 1
        self._usual = 0.0  # the weight of the known terms that an average article opens with
        self._typical: dict[str, float] = {}  # how far each term is the story's own
        self._established: dict[str, float] = {}  # the rarity of each that is no longer novel

    @property
    def is_known(self) -> bool:
        return self.articles >= FEWEST_ARTICLES and bool(self._known)

    def chief_terms(self, count: int) -> tuple[str, ...]:
        return tuple(islice(self._known, count))

    def update(self, old: Iterable[DayDigest], new: Iterable[DayDigest]) -> None:
        """Take out the counts of the `old` digests, and add those of the `new`."""
        for sign, digests in ((-1, old), (1, new)):
            for digest in digests:
                self.articles += sign * digest.published
                for term, count in digest.subject:
                    self._counts[term] += sign * count
        counts, novel_up_to = self._counts, max(1, self.articles // NOVEL_ONE_IN)
        shared = [(term, n, self._rarity.get(term, 1.0)) for term, n in counts.items() if n > 1]
        best = nlargest(KNOWN_TERMS, [(n * rarity, term) for term, n, rarity in shared if rarity])
        core = sum(weight for weight, _ in best[:CORE_TERMS])
        self._known = {term: weight for weight, term in best}
        self._core = {term: weight / core for weight, term in best[:CORE_TERMS]}
        self._usual = sum(weight * counts[term] for weight, term in best) / (self.articles or 1)
        self._typical = {term: rarity * math.sqrt(n - 1) for term, n, rarity in shared}
        self._established = {term: rarity for term, n, rarity in shared if n > novel_up_to}

    def measures(self, candidate: CandidateLine, keywords: tuple[str, ...]) -> dict[str, float]:
        """How well a line matches the subject, each roughly from 0 to 1. Needs `is_known`."""
        gist, rarity_of = candidate.gist, self._rarity.get
        measures = {"themes cover": self._cover(gist.themes), "keywords given": bool(keywords)}
        line = _text_terms(candidate.quote.text, keywords, rarity_of)
        opening = _text_terms(gist.opening, keywords, rarity_of)
        measures |= self._overlap("line", line) | self._overlap("opening", opening)
        if keywords:
            measures["opening keywords"] = opening.keyword_score
            themes = _text_terms(" ".join(gist.themes), keywords, rarity_of)
            measures["theme keywords"] = themes.keyword_score
            measures["line keywords"] = line.keyword_score
        # In a loose story, or a brief report, using none of the story's terms says less.
        measures["focus"] = self._counts[next(iter(self._known))] / self.articles
        if gist.brief:
            stranger = measures["opening against the usual"] == 0
            measures |= {"brief": 1, "brief stranger": stranger}
            measures["brief stranger, by focus"] = stranger * measures["focus"]
            measures["brief novel"] = measures["opening novel"]
        return measures

    def _overlap(self, place: str, text: _TextTerms) -> dict[str, float]:
        """How the text's terms overlap the story's."""
        terms, total, known = text.terms, text.rarity, self._known
        shared = list(filter(known.__contains__, terms))
        weights = list(map(known.__getitem__, shared))
        typical = sum(filter(None, map(self._typical.get, terms))) / math.sqrt(self.articles)
        established = sum(filter(None, map(self._established.get, terms)))
        return {
            f"{place} cover": self._cover(shared),
            f"{place} best term": max(weights) / next(iter(known.values())) if weights else 0,
            f"{place} against the usual": math.sqrt(sum(weights) / self._usual) / 2,
            f"{place} typical": 4 * typical / len(terms),
            f"{place} novel": (total - established) / (total or 1),
        }

    def _cover(self, terms: Iterable[str]) -> float:
        return sum(filter(None, map(self._core.get, terms)))


@cached_function(bytes_per_character=3)
def _text_terms(
    text: str, keywords: tuple[str, ...], rarity_of: Callable[[str, float], float]
) -> _TextTerms:
    """`rarity_of` is the table's `get` method, which unlike the table can be part of a key."""
    rarities = {
        each: max((rarity_of(term, 1.0) for term in term_set(each)), default=1.0)
        for each in keywords
    }
    rarest = max((rarities[each] for each in keywords_in(text, keywords)), default=0)
    terms = distinct_terms(text) or ("",)
    total = sum([rarity_of(term, 1.0) for term in terms])
    return _TextTerms(terms, total, rarest / (max(rarities.values(), default=0) or 1))
