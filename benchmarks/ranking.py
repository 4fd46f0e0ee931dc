"""Tagging, and our TextRank against the textbook's on the same sentences."""

from pathlib import Path

from benchmarks import corpus
from benchmarks.measure import Row, clear_caches, seconds
from benchmarks.textbook import candidate_days, textbook_textrank, whole_days
from storysofar.engine.language import distinct_terms, tag
from storysofar.engine.summarising.textrank import textrank


def speed_up(days) -> float:
    def rank_all(rank) -> float:
        clear_caches()
        return seconds(lambda: [rank(list(map(distinct_terms, day))) for day in days])

    return rank_all(textbook_textrank) / rank_all(textrank)


def run(data: Path):
    for name in ("mj", "haiti"):
        articles = corpus.topic(data, name)
        whole, few = (speed_up(days(articles).values()) for days in (whole_days, candidate_days))
        result = f"{whole:.0f}x on whole days; {few:.0f}x on our far fewer candidates"
        yield Row(
            f"TextRank over all days of {name}, against the textbook", result, "50x", whole >= 50
        )
    articles = corpus.topic(data, "bpoil")
    spent = seconds(lambda: [tag(a.text, a.published.date()) for a in articles])
    rate = sum(len(article.text.split()) for article in articles) / spent
    yield Row("Tagging dates, one core", f"{rate:,.0f} words/s", "200,000", rate >= 200_000)
