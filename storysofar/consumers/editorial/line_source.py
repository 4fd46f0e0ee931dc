"""Finding the stored article behind a line, for an editor to read."""

import re
from dataclasses import dataclass

from storysofar.consumers.steps.publish import Publisher
from storysofar.engine.domain.errors import NotFound
from storysofar.engine.domain.incoming_records import Article, is_stub
from storysofar.engine.domain.timeline_types import Quote
from storysofar.engine.editorial.related_reports import rest_of_thread
from storysofar.state.store_protocol import Store


@dataclass(frozen=True, slots=True)
class LineSource:
    article: Article
    sentence: str  # the line exactly as the article's text or title has it; empty if neither does
    thread: list[Quote]  # the other reports on the same question, newest first


def source_of(store: Store, publisher: Publisher, story: str, id: str, shown: str) -> LineSource:
    [stored] = store.articles(story, [id])
    if not (article := stored.versions.current):
        raise NotFound(f"{story!r} has no article {id[:80]!r}; it may have been retracted")
    if is_stub(article):
        raise NotFound(f"{story!r} is closed and its articles' texts were dropped")
    if not shown:
        return LineSource(article, "", [])
    with publisher.edited(story) as (_, edited):
        words, thread = edited.edits.original(shown).split(), rest_of_thread(edited, shown)
    find = re.compile(r"\s+".join(map(re.escape, words))).search
    found = find(article.text) or find(article.title)
    return LineSource(article, found[0] if found else "", thread)
