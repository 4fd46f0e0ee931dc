"""Filing a story's stored articles again, when the rules or its settings for that have changed."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.consumers.steps.ingest import excerpts_for, file_changes
from storysofar.consumers.stories.story_management import up_to_date
from storysofar.engine.sentence_filing import FilingCache
from storysofar.state.store_protocol import ArticleWrite, Store, StoredArticle, StoryHead


def refile(store: Store, story: str) -> None:
    while (head := store.head(story)).config:
        config = up_to_date(head)
        if not config.refiling:
            return
        if config != head.config:
            # From here on a writer with the old rules is refused, so one pass is enough.
            store.configure(head, config, restamp=False)
            continue
        groups = batches(store.article_ids(story), WRITE_SIZE)
        if all(change_articles(store, head, ids, partial(refiled, head)) for ids in groups):
            store.configure(head, replace(config, refiling=False), restamp=False)


def change_articles(
    store: Store,
    head: StoryHead,
    ids: list[str],
    change: Callable[[str, StoredArticle], ArticleWrite | None],
) -> bool:
    """Apply `change` to each article. False if the story's config changed before all were done."""
    while ids and store.head(head.story).generation == head.generation:
        changes = map(change, ids, store.articles(head.story, ids))
        ids = file_changes(store, head, changes, time.time())
    return not ids


def refiled(head: StoryHead, id: str, old: StoredArticle) -> ArticleWrite | None:
    if not old.stamp:
        return None
    excerpts = excerpts_for(head, old.versions, old.routed, FilingCache())
    return ArticleWrite(id, old, old.versions, excerpts, old.routed)
