"""Writing all that a story holds as one file."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from storysofar.consumers.stories.history_access import read_history
from storysofar.consumers.stories.story_management import every_article, existing
from storysofar.engine.domain.errors import Conflict
from storysofar.engine.domain.excerpt import Filing
from storysofar.engine.domain.llm_types import Answer
from storysofar.formats.url_cleaning import as_exported
from storysofar.state import export_file as file
from storysofar.state.store_protocol import DecisionsAndRevisions, Store, StoryChanges, StoryConfig


def export_story(store: Store, story: str, *, with_keys: bool) -> Iterator[bytes]:
    """Export a story. Articles are read last, so none that a revision or edit cites is missed."""
    existing(store, story)
    held = store.held_answers(story)  # First, so that none is missed for being released meanwhile.
    whole, config, history = read_history(store, story)
    if not with_keys:
        feeds = (replace(each, url=as_exported(each.url)) for each in config.feeds)
        config = replace(config, feeds=tuple(feeds))
    return file.encode(_lines(store, whole, config, history, held))


def _lines(
    store: Store,
    whole: StoryChanges,
    config: StoryConfig,
    history: DecisionsAndRevisions,
    held: list[Answer],
) -> Iterator[file.ExportLine]:
    head, story = whole.head, whole.head.story
    yield file.HeaderLine(
        file.VERSION, story, config, head.generation, head.delivered, history.waits
    )
    yield from map(file.RevisionLine, history.revisions)
    yield from map(file.DecisionLine, history.decisions)
    if alerts := store.alert_log(story):
        yield file.AlertsLine(alerts)
    yield from (file.AnswerLine(each, held=False) for each in whole.answers)
    yield from (file.AnswerLine(each, held=True) for each in held)
    months: dict[str, Filing] = defaultdict(dict)
    if head.texts_dropped:
        yield from map(file.DigestLine, whole.digests)
        for month, excerpts in whole.months.items():
            for excerpt in excerpts:
                months[excerpt.article_id][month] = excerpt
    for id, stored in every_article(store, story, names=True):
        yield file.ArticleLine(id, stored.versions, stored.routed, months.get(id, {}))
    if (now := store.head(story)).epoch != head.epoch or now.texts_dropped != head.texts_dropped:
        raise Conflict(f"{story!r} was deleted, or lost its texts, while it was exported")
