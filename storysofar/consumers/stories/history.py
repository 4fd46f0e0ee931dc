"""Reading a story's history at one moment, and replacing it."""

from collections.abc import Callable

from storysofar.consumers.stories.settings import config_of
from storysofar.state.store import Store, StoredSettings, StoryHead, StoryHistory, StorySnapshot

Rewrite = Callable[
    [StorySnapshot, StoredSettings, StoryHistory], tuple[StoredSettings, StoryHistory]
]


def read_history(store: Store, story: str) -> tuple[StorySnapshot, StoredSettings, StoryHistory]:
    while True:
        whole = store.snapshot(StoryHead(story))
        head, config = whole.head, config_of(whole.head)
        log, waits = store.log(story), store.waits(story)
        revisions = store.revisions(story, 1, head.revision)
        now = store.head(story)
        if (now.generation, now.revision) == (head.generation, head.revision):
            approvals = sorted(whole.approvals, key=lambda each: each.day)
            history = StoryHistory(
                log, approvals, waits, revisions, head.generation, head.delivered
            )
            return whole, config, history


def rewrite(store: Store, story: str, change: Rewrite) -> None:
    """`change` is asked again if an editor or a publisher gets there first."""
    while True:
        whole, config, history = read_history(store, story)
        if store.rewrite(whole.head, *change(whole, config, history)):
            return
