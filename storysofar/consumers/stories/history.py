"""Reading a story's log of decisions and its revisions at one moment, and replacing them."""

from collections.abc import Callable
from dataclasses import replace

from storysofar.consumers.stories.settings import config_of
from storysofar.engine.domain.decisions import DecisionLog
from storysofar.state.store import Store, StoredSettings, StoryHead, StoryHistory, StorySnapshot

Rewrite = Callable[
    [StorySnapshot, StoredSettings, StoryHistory], tuple[StoredSettings, StoryHistory]
]


def read_history(store: Store, story: str) -> tuple[StorySnapshot, StoredSettings, StoryHistory]:
    while True:
        whole = store.snapshot(StoryHead(story))
        head, config = whole.head, config_of(whole.head)
        waits, revisions = store.waits(story), store.revisions(story, 1, head.revision)
        now = store.head(story)
        if (now.generation, now.revision) == (head.generation, head.revision):
            numbers = head.generation, head.delivered
            return whole, config, StoryHistory(whole.decisions, waits, revisions, *numbers)


def rewrite(store: Store, story: str, change: Rewrite) -> None:
    """`change` is asked again if an editor or a publisher gets there first."""
    while True:
        whole, old, history = read_history(store, story)
        config, history = change(whole, old, history)
        config = config.with_log(DecisionLog(history.decisions))
        # Filing again is the one way to have every day summarised again, under other bans.
        if config.settings.bans != old.settings.bans and config.stage != "closed":
            config = replace(config, refiling=True)
        if store.rewrite(whole.head, config, history):
            return
