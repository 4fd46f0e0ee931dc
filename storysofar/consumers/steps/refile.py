"""Filing a story's stored articles again, when its rules, time zone or query have changed."""

import time
from dataclasses import replace
from functools import partial

from storysofar.consumers.steps.ingest import excerpts_for
from storysofar.consumers.steps.stories import up_to_date
from storysofar.consumers.steps.writing import WRITE_SIZE, Attempt, batches, until_written
from storysofar.engine.filing import Filings
from storysofar.state.store import Change, Head, Store


def refile(store: Store, story: str) -> None:
    while (head := store.head(story)).config:
        config = up_to_date(head)
        if not config.refiling:
            return
        if config != head.config:
            # From here on a writer with the old rules is refused, so one pass is enough.
            store.configure(head, config, restamp=False)
            continue
        if all(_refile(store, head, ids) for ids in batches(store.article_ids(story), WRITE_SIZE)):
            store.configure(head, replace(config, refiling=False), restamp=False)


def _refile(store: Store, head: Head, ids: list[str]) -> bool:
    """False if the story's config changed meanwhile, and the pass must start over."""

    def attempt(waiting: list[str]) -> Attempt[Change, None] | None:
        if store.head(head.story).generation != head.generation:
            return None
        decisions = {}
        for id, old in zip(waiting, store.articles(head.story, waiting), strict=True):
            excerpts = excerpts_for(head, old.versions, old.routed, Filings())
            decisions[id] = Change(id, old, old.versions, excerpts, old.routed), None
        return Attempt(decisions, partial(store.file, head, arrived=time.time()))

    return len(until_written(ids, attempt)) == len(ids)
