"""Taking routed articles out of a story for good, and putting them back."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from storysofar.consumers.steps.refile import change_articles, refiled
from storysofar.consumers.stories.story_management import amend, check_has_texts, settings_of
from storysofar.state.store_protocol import Store, StoryConfig


def set_left_out(store: Store, story: str, ids: Collection[str], *, out: bool) -> None:
    """It is safe to repeat, and must be repeated if it is interrupted."""

    def changed(config: StoryConfig) -> StoryConfig:
        left_out = (
            {*config.settings.left_out, *ids} if out else {*config.settings.left_out} - {*ids}
        )
        return replace(config, settings=replace(config.settings, left_out=tuple(sorted(left_out))))

    if not out and {*ids}.isdisjoint(settings_of(store.head(story)).left_out):
        return
    check_has_texts(store.head(story), "its articles cannot be changed")
    amend(store, story, changed)
    while not change_articles(store, head := store.head(story), [*ids], partial(refiled, head)):
        pass
