"""Tixier et al. (2017): cover the keywords that lie in the dense core of the graph of words.

A term's CoreRank is the sum of its neighbours' weighted core numbers, and the best terms are the
keywords. A summary is worth the score of each keyword every time it occurs, plus a reward for the
share of the keywords that it holds. Sentences are added greedily, by gain over scaled length.

Departures: stop words are dropped in place of a part-of-speech filter; the window ends with the
sentence, as the next may be another article's; the budget counts sentences, so the last comparison
with the best single sentence is moot; and the constants, which the paper tunes for each corpus, are
fixed and untuned.
"""

import heapq
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from storysofar.engine.domain.model_protocols import Embed
from storysofar.engine.feature_scoring import Vector, greedily
from storysofar.engine.language import terms

# For each term, how often each other term is near it.
Graph = Mapping[str, Counter[str]]

# In terms: about one news sentence.
WINDOW = 12
# Roughly the terms that a day's articles have in common; the rest are each article's detail.
KEYWORD_SHARE = 0.15
# Keyword scores sum to 1, so at this weight a keyword's first use counts about three times.
DIVERSITY_WEIGHT = 2.0
# Small, because a long sentence costs no more of the budget than a short one.
LENGTH_EXPONENT = 0.3


def corerank(sentences: Sequence[str], limit: int, embed: Embed) -> list[int]:
    words = [terms(text) for text in sentences]
    keywords = keyword_scores(graph_of_words(words))
    coverage = np.array([sum(keywords.get(term, 0.0) for term in each) for each in words])
    cost = np.array([max(len(text.split()), 1) for text in sentences]) ** LENGTH_EXPONENT
    held = [keywords.keys() & each for each in words]

    def gains(picked: list[int]) -> Vector:
        covered = {term for index in picked for term in held[index]}
        novelty = np.array([len(each - covered) for each in held]) / max(len(keywords), 1)
        scaled: Vector = (coverage + DIVERSITY_WEIGHT * novelty) / cost
        return scaled

    return greedily(len(sentences), limit, gains)


def graph_of_words(sentences: Sequence[Sequence[str]]) -> Graph:
    graph: dict[str, Counter[str]] = {term: Counter() for words in sentences for term in words}
    for words in sentences:
        for position, term in enumerate(words):
            window = words[max(position - WINDOW + 1, 0) : position + WINDOW]
            graph[term].update(other for other in window if other != term)
    return graph


def keyword_scores(graph: Graph) -> dict[str, float]:
    """The best terms, and any that tie with the last of them. The scores sum to 1."""
    core = core_numbers(graph)
    scores = {term: sum(core[other] for other in near) for term, near in graph.items() if near}
    best = heapq.nlargest(max(round(KEYWORD_SHARE * len(scores)), 1), scores.values())
    keywords = {term: score for term, score in scores.items() if score >= best[-1]}
    total = sum(keywords.values())
    return {term: score / total for term, score in keywords.items()}


def core_numbers(graph: Graph) -> dict[str, int]:
    """For each term, the greatest k that leaves it in a subgraph with no weighted degree below k.

    Found by removing the weakest term again and again (Batagelj and Zaveršnik, 2002).
    """
    degrees = {term: near.total() for term, near in graph.items()}
    queue = sorted((degree, term) for term, degree in degrees.items())
    core: dict[str, int] = {}
    while queue:
        level, term = heapq.heappop(queue)
        if term in core:  # It was queued again when its degree fell.
            continue
        core[term] = level
        for other, weight in graph[term].items():
            if degrees[other] > level:
                degrees[other] = max(degrees[other] - weight, level)
                heapq.heappush(queue, (degrees[other], other))
    return core
