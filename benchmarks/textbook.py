"""TextRank as the papers run it: rank-bm25 scores as the edges of a full networkx graph."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

import networkx as nx
from rank_bm25 import BM25Okapi

from benchmarks.measure import seconds
from storysofar.engine.batch_timeline import file_all
from storysofar.engine.domain.excerpt import is_day
from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.language import body_sentences, tag, terms
from storysofar.engine.summarising.copy_deduplication import deduplicate
from storysofar.engine.summarising.shortlist import baseline_candidates


def whole_days(articles: Iterable[Article]) -> dict[str, list[str]]:
    """As the papers define a day: every sentence published on it, and every one that names it."""
    days = defaultdict(list)
    for article in articles:
        published = article.published.date()
        mentions = [each for each in tag(article.text, published) if is_day(each.value)]
        for start, end, sentence in body_sentences(article.text):
            named = {mention.value for mention in mentions if start <= mention.start < end}
            for day in sorted({published.isoformat(), *named}):
                days[day].append(sentence)
    return days


def candidate_days(articles: Iterable[Article]) -> dict[str, list[str]]:
    """The far fewer sentences that storysofar summarises for each day."""
    filed, days = file_all(articles), {}
    for day in filter(is_day, filed):
        pool = baseline_candidates(date.fromisoformat(day), deduplicate(filed[day]))
        days[day] = [sourced.sentence.text for sourced in pool]
    return days


def textbook_textrank(sentences: Sequence[Sequence[str]], tolerance: float = 1e-6) -> list[float]:
    if not any(sentences):
        return [1 / len(sentences) for _ in sentences]
    bm25 = BM25Okapi(sentences)
    graph = nx.DiGraph()
    graph.add_nodes_from(range(len(sentences)))
    for source, query in enumerate(sentences):
        scores = bm25.get_scores(query).tolist()
        graph.add_weighted_edges_from(
            (source, target, score)
            for target, score in enumerate(scores)
            if target != source and score > 0
        )
    ranks = nx.pagerank(graph, tol=tolerance, max_iter=1000)
    return [ranks[node] for node in range(len(sentences))]


def papers_timeline(articles: Sequence[Article], days: dict[str, list[str]], length: int) -> float:
    """The seconds to rank the date graph and summarise its best `days`, once all is tagged."""
    graph = nx.MultiDiGraph()
    named = [(a.published.date(), tag(a.text, a.published.date())) for a in articles]

    def summarise():
        for origin, mentions in named:
            graph.add_edges_from((str(origin), m.value) for m in mentions if is_day(m.value))
        ranks = nx.pagerank(graph)
        for day in sorted(ranks.keys() & days.keys(), key=ranks.get)[-length:]:
            textbook_textrank([terms(text) for text in days[day]])

    return seconds(summarise)
