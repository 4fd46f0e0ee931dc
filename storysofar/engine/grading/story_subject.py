"""What a story is about, and measures of whether a line is about it too."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from storysofar.engine.domain.day_digest import CandidateLine, DayDigest
from storysofar.engine.function_cache import cached_function
from storysofar.engine.language import distinct_terms, keywords_in, term_set

# A story is known by this many terms, and told from its neighbours by a few more.
CORE_TERMS, KNOWN_TERMS = 10, 30
# Fewer articles than this cannot show that one of them is the odd one out.
FEWEST_ARTICLES = 5
# A term is novel if only one article opens with it, or no more than one in this many.
NOVEL_ONE_IN = 100
# A count takes this many steps to double: 1, 2, 3, 4, 6, 8, 11, 16. One starts at FEWEST_ARTICLES.
STEPS_TO_DOUBLE = 2


class _TextTerms(NamedTuple):
    """What can be measured of a text without the story's counts."""

    terms: tuple[str, ...]
    rarity: float  # summed over the terms
    keyword_score: float  # the rarity of its rarest keyword, over that of the story's rarest


class StorySubject:
    """Counts how many of a story's articles open with each term, and measures lines by that.

    It measures by counts that rise in steps, so one more article changes the measures of few lines.
    """

    def __init__(self, rarity: Mapping[str, float]) -> None:
        self._rarity = rarity
        self._exact: Counter[str] = Counter()
        self.articles = 0
        self._size = 0  # the articles, in steps
        self._counts: dict[str, int] = {}  # in steps; a term that is missing counts as 1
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

    def update(self, old: Iterable[DayDigest], new: Iterable[DayDigest]) -> set[str] | None:
        """Take out the counts of the `old` digests, and add those of the `new`.

        Returns the terms whose lines now measure differently, or None if any line may.
        """
        moved = self._count(old, new)
        is_resized, self._size = self._size != _stepped(self.articles), _stepped(self.articles)
        for term in self._counts if is_resized else moved:
            self._weigh(term)
        least = min(self._known.values()) if len(self._known) == KNOWN_TERMS else 0
        if is_resized or any(t in self._known or self._weight(t) >= least for t in moved):
            self._find_known()
            return None
        return moved

    def _count(self, old: Iterable[DayDigest], new: Iterable[DayDigest]) -> set[str]:
        """Returns the terms whose counts have moved by a step."""
        taken, added = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
        for sign, digests, pairs in ((-1, old, taken), (1, new, added)):
            for digest in digests:
                self.articles += sign * digest.published
                pairs.update(digest.subject)
        touched = {pair for pair, _ in taken.items() ^ added.items()}
        for term, count in touched:
            self._exact[term] += count * (added[term, count] - taken[term, count])
        steps = {term: _stepped(max(self._exact[term], 1)) for term, _ in touched}
        moved = {term for term, step in steps.items() if step != self._counts.get(term, 1)}
        for term in moved:
            self._counts[term] = steps[term]
        return moved

    def _weigh(self, term: str) -> None:
        count, rarity = self._counts[term], self._rarity.get(term, 1.0)
        self._typical[term] = rarity * math.sqrt(count - 1)
        self._established[term] = rarity * (count > max(1, self._size // NOVEL_ONE_IN))

    def _weight(self, term: str) -> float:
        count = self._counts[term]
        return count * self._rarity.get(term, 1.0) if count > 1 else 0

    def _find_known(self) -> None:
        weights = zip(map(self._weight, self._counts), self._counts, strict=True)
        best = [(weight, term) for weight, term in nlargest(KNOWN_TERMS, weights) if weight]
        core = sum(weight for weight, _ in best[:CORE_TERMS])
        self._known = {term: weight for weight, term in best}
        self._core = {term: weight / core for weight, term in best[:CORE_TERMS]}
        self._usual = sum(weight * self._counts[term] for weight, term in best) / (self._size or 1)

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
        measures["focus"] = self._counts[next(iter(self._known))] / self._size
        if gist.brief:
            stranger = measures["opening against the usual"] == 0
            measures |= {"brief": 1, "brief stranger": stranger}
            measures["brief stranger, by focus"] = stranger * measures["focus"]
            measures["brief novel"] = measures["opening novel"]
        return measures

    def terms_measured(
        self, candidate: CandidateLine, keywords: tuple[str, ...]
    ) -> tuple[str, ...]:
        """The terms on whose counts the line's `measures` depend, beside the story's chief ones."""
        texts = candidate.quote.text, candidate.gist.opening
        line, opening = (_text_terms(each, keywords, self._rarity.get).terms for each in texts)
        return line + opening

    def _overlap(self, place: str, text: _TextTerms) -> dict[str, float]:
        """How the text's terms overlap the story's."""
        terms, total, known = text.terms, text.rarity, self._known
        shared = list(filter(known.__contains__, terms))
        weights = list(map(known.__getitem__, shared))
        typical = sum(filter(None, map(self._typical.get, terms))) / math.sqrt(self._size)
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


def _stepped(count: int) -> int:
    return count and round(2 ** (round(STEPS_TO_DOUBLE * math.log2(count)) / STEPS_TO_DOUBLE))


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
