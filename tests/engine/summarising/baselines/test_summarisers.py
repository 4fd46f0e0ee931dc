"""Each summariser against a slow, literal reading of its formula."""

import math
import random
import zlib
from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from storysofar.engine.language import cosine, terms
from storysofar.engine.summarising.baselines import SUMMARISERS
from storysofar.engine.summarising.baselines.corerank import core_numbers, graph_of_words
from storysofar.engine.summarising.baselines.elsa import MAX_ITEMSETS, frequent_itemsets
from storysofar.engine.summarising.textrank import textrank

EMBEDDING = ("submodular", "centroid-rank", "centroid-opt", "embeddingrank")
WORDS = (
    "ship bridge harbour collapse crew rescue divers river port closed governor emergency cargo "
    "power failure inquiry steel crane channel traffic workers missing pilot mayday insurers"
)


@pytest.fixture(params=range(4))
def day(request):
    """Fifteen sentences of uneven length, in which some words are much commoner than others."""
    chance, words = random.Random(request.param), WORDS.split()
    weights = [1 / (rank + 3) for rank in range(len(words))]
    return [" ".join(chance.choices(words, weights, k=chance.randint(2, 9))) for _ in range(15)]


def embed(texts):
    """The sum of a fixed random vector for each word, so that some cosines are negative."""

    def direction(word):
        return np.random.default_rng(zlib.crc32(word.encode())).normal(size=12)

    rows = np.array([sum(map(direction, text.split(" "))) for text in texts])
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def summarise(name, sentences, limit=6, embedder=embed):
    return SUMMARISERS[name](sentences, limit, embedder)[:limit]


def top(scores, limit=6):
    return sorted(range(len(scores)), key=lambda index: -round(scores[index], 9))[:limit]


def pagerank(size, weight):
    graph = nx.empty_graph(size, nx.DiGraph)
    graph.add_weighted_edges_from((i, j, weight(i, j)) for i in range(size) for j in range(size))
    return nx.pagerank(graph, tol=1e-13, max_iter=500)


def greedy(size, objective, cost=lambda index: 1):
    picked = []
    for _ in range(6):
        rest = [index for index in range(size) if index not in picked]
        before = objective(picked) if picked else 0
        gains = [(objective([*picked, index]) - before) / cost(index) for index in rest]
        picked.append(rest[top(gains)[0]])
    return picked


def angle_cosine(first, second):
    return first @ second / math.hypot(*first) / math.hypot(*second)


@pytest.mark.parametrize("name", SUMMARISERS)
@pytest.mark.parametrize(
    "sentences",
    [
        [],
        ["The bridge fell."],
        ["The bridge fell.", "Divers searched the river."],
        ["It is.", "So they were.", "", "He did."],
        ["Collapse.", "Collapse!", "It was.", "The collapse closed the port."],
        ["The bridge fell."] * 12,
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_thin_day_yields_each_sentence_once(name, sentences):
    assert sorted(SUMMARISERS[name](sentences, 20, embed)) == list(range(len(sentences)))


@pytest.mark.parametrize("name", SUMMARISERS)
def test_a_higher_limit_only_adds_to_the_end(name, day):
    everything = summarise(name, day, len(day))
    assert all(summarise(name, day, limit) == everything[:limit] for limit in (0, 1, 3, 14))


@pytest.mark.parametrize("name", SUMMARISERS)
def test_the_earlier_of_equal_sentences_wins(name):
    assert summarise(name, ["A ship hit the bridge."] * 4) == [0, 1, 2, 3]


@pytest.mark.parametrize("name", SUMMARISERS)
def test_only_the_embedding_summarisers_need_the_model(name):
    calls = []
    summarise(name, ["The bridge fell."], embedder=lambda texts: calls.append(1) or embed(texts))
    assert bool(calls) == (name in EMBEDDING)


def test_textrank_bm25_counts_a_term_once_per_sentence(day):
    assert summarise("textrank-bm25", day) == top(textrank([sorted({*terms(t)}) for t in day]))


def test_textrank_weighs_overlap_by_log_length(day):
    def weight(i, j):
        ours, theirs = terms(day[i]), terms(day[j])
        return (i != j) * len({*ours} & {*theirs}) / math.log(len(ours) * len(theirs))

    assert summarise("textrank", day) == top(pagerank(len(day), weight))


def test_lexrank_links_sentences_above_a_tfidf_cosine(day):
    counts = np.array([[terms(text).count(term) for term in terms(WORDS)] for text in day])
    vectors = counts * np.log((len(day) + 1) / np.maximum((counts > 0).sum(axis=0), 1))
    ranks = pagerank(len(day), lambda i, j: int(angle_cosine(vectors[i], vectors[j]) > 0.1))
    assert summarise("lexrank", day) == top(ranks)


def test_embeddingrank_follows_positive_cosines(day):
    vectors = embed(day).astype(float)
    ranks = pagerank(len(day), lambda i, j: (i != j) * max(vectors[i] @ vectors[j], 0))
    assert summarise("embeddingrank", day) == top(ranks)


def test_centroid_rank_judges_each_sentence_alone(day):
    vectors = embed(day).astype(float)
    scores = [angle_cosine(vector, sum(vectors)) for vector in vectors]
    assert summarise("centroid-rank", day) == top(scores)


def test_centroid_opt_judges_the_summary_as_a_whole(day):
    vectors = embed(day).astype(float)
    expected = greedy(len(day), lambda picked: angle_cosine(sum(vectors[picked]), sum(vectors)))
    assert summarise("centroid-opt", day) == expected != summarise("centroid-rank", day)


def test_submodular_maximises_coverage_and_diversity(day):
    # Three subjects, far enough apart that any k-means finds them.
    subjects = [0] * 8 + [1] * 4 + [2] * 3
    vectors = np.hstack([2 * np.eye(3)[subjects], embed(day)]) / math.sqrt(5)
    vectors = vectors.astype(np.float32)
    w = np.maximum(vectors.astype(float) @ vectors.astype(float).T, 0)

    def objective(picked):
        coverage = sum(min(sum(row[picked]), 5 / len(day) * sum(row)) for row in w)
        rewards = (sum(w[j].mean() for j in picked if subjects[j] == k) for k in range(3))
        return coverage + 6 * sum(map(math.sqrt, rewards))

    assert summarise("submodular", day, embedder=lambda _: vectors) == greedy(len(day), objective)


def slow_cores(graph):
    cores, alive, k = {}, set(graph), 0
    while alive:
        while weak := {term for term in alive if sum(graph[term][o] for o in alive) < k}:
            alive -= weak
        cores |= dict.fromkeys(alive, k)
        k += 1
    return cores


def test_terms_are_linked_within_a_window_that_ends_with_the_sentence():
    graph = graph_of_words([WORDS.split(), ["ship", "bridge", "ship"]])
    assert graph["ship"] == Counter(WORDS.split()[1:12]) + Counter(bridge=2)
    assert all(graph[other][term] == n for term in graph for other, n in graph[term].items())


def test_core_numbers_follow_their_definition(day):
    graph = graph_of_words([terms(text) for text in day])
    assert core_numbers(graph) == slow_cores(graph)


def test_corerank_covers_the_keywords_of_the_core(day):
    graph = graph_of_words([terms(text) for text in day])
    cores = slow_cores(graph)
    ranks = {term: sum(cores[other] for other in graph[term]) for term in graph}
    cut = sorted(ranks.values())[-round(0.15 * len(ranks))]
    keywords = {term: rank for term, rank in ranks.items() if rank >= cut}

    def objective(picked):
        used = [term for index in picked for term in terms(day[index]) if term in keywords]
        coverage = sum(map(keywords.get, used)) / sum(keywords.values())
        return coverage + 2 * len(set(used)) / len(keywords)

    expected = greedy(len(day), objective, cost=lambda index: len(day[index].split()) ** 0.3)
    assert summarise("corerank", day) == expected


def slow_itemsets(sentences):
    support = Counter(
        itemset
        for text in sentences
        for size in (1, 2, 3)
        for itemset in combinations(sorted({*terms(text)}), size)
    )
    ranked = sorted(support, key=lambda itemset: (-support[itemset], len(itemset), itemset))
    return [frozenset(itemset) for itemset in ranked if support[itemset] > 1]


def test_mining_keeps_only_the_most_frequent_itemsets(day):
    reprinted = [*day, WORDS, WORDS]
    assert len(slow_itemsets(reprinted)) > MAX_ITEMSETS
    assert frequent_itemsets(reprinted) == slow_itemsets(reprinted)[:MAX_ITEMSETS]


def test_elsa_covers_the_main_concepts_without_repeating_itself(day):
    occurs = np.array([[each <= {*terms(text)} for text in day] for each in slow_itemsets(day)])
    squares, concepts = np.linalg.eigh(occurs.T.astype(float) @ occurs)
    main = squares >= squares.max() / 4
    expected = []
    for index in top(np.sqrt(concepts[:, main] ** 2 @ squares[main]), len(day)):
        if all(cosine(day[index], day[pick]) < 0.5 for pick in expected):
            expected.append(index)
    assert summarise("elsa", day, len(expected)) == expected
