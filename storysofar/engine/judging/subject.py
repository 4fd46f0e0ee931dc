"""What a story is about, and measures of whether a line is about it too."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from heapq import nlargest

from storysofar.engine.dates.vocabulary import FULL_MONTHS, FULL_WEEKDAYS, NAMED_DAYS
from storysofar.engine.domain.digest import Candidate, Digest
from storysofar.engine.domain.excerpt import Excerpt
from storysofar.engine.text.facts import undated
from storysofar.engine.text.words import distinct_terms, has_keyword, term_set

# A day's articles agree on few terms; the rest would only swell its digest.
TERMS_A_DAY = 60
# A story is known by this many terms, and told from its neighbours by a few more.
CORE_TERMS, KNOWN_TERMS = 10, 30
# Fewer articles than this cannot show that one of them is the odd one out.
FEWEST_ARTICLES = 5
_CALENDAR = term_set(" ".join([*FULL_MONTHS, *FULL_WEEKDAYS, *NAMED_DAYS]))


def subject_of(published: Iterable[Excerpt]) -> tuple[tuple[str, int], ...]:
    """The terms that most of a day's articles open with, and how many have each."""
    counts = Counter(term for each in published for term in distinct_terms(each.gist.opening))
    telling = ((t, n) for t, n in counts.most_common() if t not in _CALENDAR and not t.isdigit())
    return tuple(telling)[:TERMS_A_DAY]


class Subject:
    """How many of a story's articles open with each term. The counts are whole, and so exact."""

    def __init__(self, rarity: Mapping[str, float]) -> None:
        self._rarity = rarity
        self._counts: Counter[str] = Counter()
        self._articles = 0
        self._known: dict[str, float] = {}  # the weightiest terms, in order
        self._core: dict[str, float] = {}  # the first of those, with weights that sum to 1
        self._usual = 0.0  # the weight of the known terms that an average article opens with

    @property
    def is_known(self) -> bool:
        return self._articles >= FEWEST_ARTICLES and bool(self._known)

    def update(self, old: Iterable[Digest], new: Iterable[Digest]) -> None:
        for sign, digests in ((-1, old), (1, new)):
            for digest in digests:
                self._articles += sign * digest.published
                self._counts.update({term: sign * count for term, count in digest.subject})
        counts, rarity = self._counts, self._rarity
        weights = [(n * rarity.get(term, 1.0), term) for term, n in counts.items() if n > 1]
        best = [pair for pair in nlargest(KNOWN_TERMS, weights) if pair[0]]
        core = sum(weight for weight, _ in best[:CORE_TERMS])
        self._known = {term: weight for weight, term in best}
        self._core = {term: weight / core for weight, term in best[:CORE_TERMS]}
        self._usual = sum(weight * counts[term] for weight, term in best) / (self._articles or 1)

    def likeness(self, text: str, other: str) -> float:
        """Their cosine, in which the terms that most of the story's articles use hardly count."""
        ours, theirs = (term_set(undated(each)) - _CALENDAR for each in (text, other))
        if not (shared := ours & theirs):
            return 0.0
        both, first, second = (math.fsum(map(self._telling, s)) for s in (shared, ours, theirs))
        return both / math.sqrt(first * second)

    def _telling(self, term: str) -> float:
        return (1 - math.sqrt(self._counts[term] / (self._articles + FEWEST_ARTICLES))) ** 2

    def measures(self, candidate: Candidate, keywords: tuple[str, ...]) -> dict[str, float]:
        """Each is roughly from 0 to 1. The subject must be known."""
        gist = candidate.gist
        measures = {"themes cover": self._cover(gist.themes), "keywords given": bool(keywords)}
        for place, text in (("line", candidate.quote.text), ("opening", gist.opening)):
            measures |= {f"{place} {name}": value for name, value in self._match(text).items()}
        if keywords:
            measures["opening keywords"] = self._held(gist.opening, keywords)
            measures["theme keywords"] = self._held(" ".join(gist.themes), keywords)
            measures["line keywords"] = self._held(candidate.quote.text, keywords)
        # In a loose story, or a brief report, using none of the story's terms says less.
        measures["focus"] = self._counts[next(iter(self._known))] / self._articles
        if gist.brief:
            stranger = measures["opening against the usual"] == 0
            measures |= {"brief": 1, "brief stranger": stranger}
            measures["brief stranger, by focus"] = stranger * measures["focus"]
            measures["brief novel"] = measures["opening novel"]
        return measures

    def _held(self, text: str, keywords: tuple[str, ...]) -> float:
        """How telling the rarest keyword that the text holds is, beside the rarest of them all."""
        rarities = {
            each: max((self._rarity.get(term, 1.0) for term in term_set(each)), default=1.0)
            for each in keywords
        }
        held = (rarity for each, rarity in rarities.items() if has_keyword(text, (each,)))
        return max(held, default=0) / (max(rarities.values()) or 1)

    def _match(self, text: str) -> dict[str, float]:
        terms, known = distinct_terms(text) or ("",), self._known
        held = [known[term] for term in terms if term in known]
        rare = max(1, self._articles / 100)
        total = typical = novel = 0.0
        for term in terms:
            count, rarity = self._counts.get(term, 0), self._rarity.get(term, 1.0)
            total += rarity
            novel += rarity * (count <= rare)
            typical += rarity * math.sqrt(max(count - 1, 0) / self._articles)
        return {
            "cover": self._cover(terms),
            "best term": max(held, default=0) / next(iter(known.values())),
            "against the usual": math.sqrt(sum(held) / self._usual) / 2,
            "typical": 4 * typical / len(terms),
            "novel": novel / (total or 1),
        }

    def _cover(self, terms: Iterable[str]) -> float:
        return sum(self._core.get(term, 0.0) for term in terms)
