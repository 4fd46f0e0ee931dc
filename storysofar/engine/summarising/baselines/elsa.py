"""ELSA (Cagliero et al., 2019): latent semantic analysis over frequent itemsets, not single terms.

An itemset is a set of terms that occur together in several sentences. The singular vectors of the
itemset-by-sentence matrix are the day's concepts, and the summary takes the sentences that cover
the main concepts best without repeating each other.

Departures: only the most frequent small itemsets are mined, because two copies of a sentence share
every subset of its terms. And this follows the paper's outline, not its full text, so three details
may differ: a cell is 0 or 1, a sentence's score is its length in concept space (as in Steinberger
and Ježek's LSA), and a sentence that resembles a pick waits until no other is left.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.feature_scoring import PLACES, WILSON_COSINE, Vector, best_first
from storysofar.engine.language import cosine, terms
from storysofar.engine.summarising.baselines.similarity_matrices import Matrix

# Terms in a single sentence say nothing about what the day's reports share.
MIN_SUPPORT = 2
# Together these bound the mining and the decomposition, however many sentences there are.
MAX_ITEMSETS, MAX_ITEMSET_TERMS = 500, 3
# The usual cut in LSA summarisers: a concept counts if it is half as strong as the strongest.
MIN_CONCEPT_STRENGTH = 0.5


def elsa(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    words = [frozenset(terms(text)) for text in sentences]
    occurs = [[itemset <= each for each in words] for itemset in frequent_itemsets(sentences)]
    scores = _concept_lengths(np.array(occurs, np.float64)) if occurs else np.zeros(len(words))

    picked: list[int] = []
    waiting: list[int] = []
    for index in best_first(scores):
        if len(picked) == limit:
            return picked
        repeats = any(cosine(sentences[index], sentences[pick]) >= WILSON_COSINE for pick in picked)
        (waiting if repeats else picked).append(index)
    return (picked + waiting)[:limit]


def frequent_itemsets(sentences: Sequence[str]) -> list[frozenset[str]]:
    """The most frequent first; of equals, the smaller, then in alphabetical order."""
    return list(islice(_mine(sentences), MAX_ITEMSETS))


def _mine(sentences: Sequence[str]) -> Iterator[frozenset[str]]:
    # The sentences that hold a term are the bits of an integer, so intersecting them is one `&`.
    holders: defaultdict[str, int] = defaultdict(int)
    for index, text in enumerate(sentences):
        for term in terms(text):
            holders[term] |= 1 << index
    # An itemset is no more frequent than its terms, so rarer terms than these cannot make the cut.
    common = sorted(holders, key=lambda term: (-holders[term].bit_count(), term))[:MAX_ITEMSETS]

    queue: list[tuple[int, int, tuple[str, ...], int]] = []

    def offer(itemset: tuple[str, ...], held_by: int) -> None:
        if held_by.bit_count() >= MIN_SUPPORT:
            heapq.heappush(queue, (-held_by.bit_count(), len(itemset), itemset, held_by))

    for term in common:
        offer((term,), holders[term])
    while queue:
        _, size, itemset, held_by = heapq.heappop(queue)
        yield frozenset(itemset)
        if size < MAX_ITEMSET_TERMS:
            for term in common:
                if term > itemset[-1]:
                    offer((*itemset, term), held_by & holders[term])


def _concept_lengths(occurs: Matrix) -> Vector:
    _, strengths, concepts = np.linalg.svd(occurs, full_matrices=False)
    main = (strengths / strengths[0]).round(PLACES) >= MIN_CONCEPT_STRENGTH
    lengths: Vector = np.linalg.norm(strengths[main, None] * concepts[main], axis=0)
    return lengths
