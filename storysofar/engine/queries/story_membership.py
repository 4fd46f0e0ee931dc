"""Which of the articles that a story has been given count in its timeline."""

from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.domain.settings import Settings
from storysofar.engine.queries.outlet_matching import is_from
from storysofar.engine.queries.query_language import parse_query, text_of


def counts_in(settings: Settings, article: Article, *, routed: bool = False) -> bool:
    """One that was `routed` there counts only while it matches any query that the story has."""
    if is_left_out(settings, article.id, article.source, article.url):
        return False
    return not (routed and settings.query) or parse_query(settings.query).matches(text_of(article))


def is_left_out(settings: Settings, article_id: str, source: str | None, url: str | None) -> bool:
    """Whether the newsroom has taken the article, or its outlet, out of the story."""
    return article_id in settings.left_out or is_from(settings.exclude, source, url)
