"""Reading a story's log of decisions and its revisions at one moment, and replacing them."""

from collections.abc import Callable
from dataclasses import replace

from storysofar.consumers.stories.story_management import config_of
from storysofar.engine.domain.decision_log import DecisionLog
from storysofar.state.store_protocol import (
    DecisionsAndRevisions,
    Store,
    StoryChanges,
    StoryConfig,
    StoryHead,
)

Rewrite = Callable[
    [StoryChanges, StoryConfig, DecisionsAndRevisions], tuple[StoryConfig, DecisionsAndRevisions]
]


def read_history(
    store: Store, story: str
) -> tuple[StoryChanges, StoryConfig, DecisionsAndRevisions]:
    while True:
        whole = store.snapshot(StoryHead(story))
        head, config = whole.head, config_of(whole.head)
        waits, revisions = store.waits(story), store.revisions(story, 1, head.revision)
        now = store.head(story)
        if (now.generation, now.revision) == (head.generation, head.revision):
            numbers = head.generation, head.delivered
            return whole, config, DecisionsAndRevisions(whole.decisions, waits, revisions, *numbers)


def rewrite(store: Store, story: str, change: Rewrite) -> None:
    """Replace a story's config and history with `change`'s result, retrying on a conflict."""
    while True:
        whole, old, history = read_history(store, story)
        config, history = change(whole, old, history)
        config = config.with_log(DecisionLog(history.decisions))
        # The bans have changed, and refiling is the only way to have every day summarised again.
        if config.settings.bans != old.settings.bans and config.stage != "closed":
            config = replace(config, refiling=True)
        if store.rewrite(whole.head, config, history):
            return
