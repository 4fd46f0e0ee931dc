"""Checking whether articles changed after editors approved, chose or wrote from their lines."""

from collections.abc import Iterable
from datetime import datetime

from storysofar.consumers.sized_cache import SizedCache
from storysofar.consumers.stories.story_management import settings_of
from storysofar.engine.domain.edit_types import Credit
from storysofar.engine.domain.incoming_records import Article, fingerprint, is_stub, iso
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.editorial.withdrawal_checks import SourceChange
from storysofar.engine.queries.story_membership import counts_in
from storysofar.engine.sentence_filing import local_time, quotable_sentences
from storysofar.state.store_protocol import Store, StoredArticle, StoryHead

# An article is split again only when one of its lines has left the digests, and then only once.
_split_articles = SizedCache[set[tuple[str, datetime]]]()
_BYTES_A_SENTENCE = 400


def source_changes(
    store: Store, head: StoryHead, quotes: Iterable[Quote]
) -> dict[Quote, SourceChange]:
    """The quotes whose article is retracted, or differs in the sentence, outlet, link or time."""
    quotes = list(quotes)
    ids = list({quote.article_id for quote in quotes})
    stored = dict(zip(ids, store.articles(head.story, ids) if ids else (), strict=True))
    found = {quote: _change(head, stored[quote.article_id], quote) for quote in quotes}
    return {quote: change for quote, change in found.items() if change}


def _change(head: StoryHead, stored: StoredArticle, quote: Quote) -> SourceChange | None:
    if (article := stored.versions.current) is None:
        return "retracted"
    if is_stub(article):
        return None
    version, current = quote.version if isinstance(quote, Credit) else "", fingerprint(article)
    if (quote.source, quote.url) != (article.source, article.url):
        return "corrected"
    if not quote.text:
        return "corrected" if version and version != current else None
    if not counts_in(settings_of(head), article, routed=stored.routed):
        return "corrected"
    if version == current:
        return None
    said = quote.text, datetime.fromisoformat(quote.published)
    return None if said in _sentences(head, article, current) else "corrected"


def _sentences(head: StoryHead, article: Article, version: str) -> set[tuple[str, datetime]]:
    timezone = settings_of(head).timezone
    if not (sentences := _split_articles.take((version, timezone))):
        published = datetime.fromisoformat(iso(local_time(article.published, timezone)))
        sentences = {(text, published) for text in quotable_sentences(article)}
    _split_articles.keep((version, timezone), sentences, _BYTES_A_SENTENCE * (1 + len(sentences)))
    return sentences
