"""Which of the articles that a story has been given count in its timeline."""

from storysofar.engine.domain.incoming_records import Article
from storysofar.engine.domain.settings import Settings
from storysofar.engine.queries.outlet_matching import is_from
from storysofar.engine.queries.query_language import parse_query, text_of


def counts_in(settings: Settings, article: Article, *, routed: bool = False) -> bool:
    """One that was `routed` there counts only while it matches any query, and is not left out."""
    if is_from(settings.exclude, article.source, article.url):
        return False
    if not routed:
        return True
    query = settings.query
    return article.id not in settings.left_out and (
        not query or parse_query(query).matches(text_of(article))
    )
