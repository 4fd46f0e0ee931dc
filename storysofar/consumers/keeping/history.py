"""Reading a story's history at one moment, and replacing it."""

from collections.abc import Callable, Iterator

from storysofar.consumers.steps.writing import WRITE_SIZE, batches
from storysofar.engine.domain.errors import NotFound
from storysofar.state.store import Head, History, Snapshot, Store, StoredArticle, StoredSettings

Rewrite = Callable[[Snapshot, StoredSettings, History], tuple[StoredSettings, History]]


def read_history(store: Store, story: str) -> tuple[Snapshot, StoredSettings, History]:
    while True:
        whole = store.snapshot(Head(story))
        if not (config := (head := whole.head).config):
            raise NotFound(f"there is no story {story!r} in this store")
        log, waits = store.log(story), store.waits(story)
        revisions = store.revisions(story, 1, head.revision)
        if (
            now := store.head(story)
        ).generation == head.generation and now.revision == head.revision:
            approvals = sorted(whole.approvals, key=lambda each: each.day)
            history = History(log, approvals, waits, revisions, head.generation, head.delivered)
            return whole, config, history


def rewrite(store: Store, story: str, change: Rewrite) -> None:
    """`change` is asked again if an editor or a publisher gets there first."""
    while True:
        whole, config, history = read_history(store, story)
        if store.rewrite(whole.head, *change(whole, config, history)):
            return


def every_article(store: Store, story: str) -> Iterator[tuple[str, StoredArticle]]:
    for ids in batches(store.article_ids(story, names=True), WRITE_SIZE):
        yield from zip(ids, store.articles(story, ids), strict=True)
