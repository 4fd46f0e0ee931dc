"""Storing a language model's answers for a story, and erasing them with their articles."""

from collections.abc import Sequence

from storysofar.consumers.batching import WRITE_SIZE, batches
from storysofar.engine.domain.llm_types import Answer
from storysofar.state.store_protocol import Store, StoryHead


def keep_answers(store: Store, asked: StoryHead, answers: Sequence[Answer]) -> None:
    """Hold the answers, but for any whose story or article has gone since they were asked for.

    An erasure retracts its article and then raises the generation, so it cannot slip in between.
    """
    for some in batches(answers, WRITE_SIZE):
        ids = sorted({id for each in some for id in each.articles})
        while (head := store.head(asked.story)).epoch == asked.epoch:
            stored = zip(ids, store.articles(head.story, ids), strict=True)
            gone = {id for id, each in stored if not each.versions.current}
            if store.hold_answers(head, [each for each in some if gone.isdisjoint(each.articles)]):
                break


def erase_answers(store: Store, story: str, article_id: str) -> None:
    answers = [*store.held_answers(story), *store.snapshot(StoryHead(story)).answers]
    store.drop_answers(story, [each for each in answers if article_id in each.articles])
