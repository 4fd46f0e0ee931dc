"""A story replayed one article at a time: where the time goes, and what each revision changes."""

import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

from benchmarks import corpus
from benchmarks.measure import Plot, Row, clear_caches
from benchmarks.updates import stores
from storysofar.consumers.steps import ingest
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.story_management import configure
from storysofar.engine import language, sentence_filing
from storysofar.engine.selecting.draft import EngineDraft
from storysofar.engine.selecting.loaded_story import LoadedStory
from storysofar.engine.summarising.day_summary import DaySummariser
from storysofar.models import shipped
from storysofar.state.sqlite.store import SqliteStore
from storysofar.state.store_protocol import Store

# The functions that make up each stage. Filing calls the tagger, whose time is then taken off.
STAGES = {
    "splitting and cleaning": [(sentence_filing, "file_article")],
    "tagging": [(language, "tag")],
    "summarising": [(DaySummariser, "update"), (DaySummariser, "digest")],
    "ranking": [(LoadedStory, "update"), (EngineDraft, "timeline")],
    "store": [
        (SqliteStore, name) for name in vars(Store) if name in vars(SqliteStore) and name[0] != "_"
    ],
}


def timed(function, stage, spent):
    def call(*arguments, **options):
        start = time.perf_counter()
        try:
            return function(*arguments, **options)
        finally:
            spent[stage] += time.perf_counter() - start

    return call


def run(data: Path):
    articles, spent, revisions = corpus.topic(data, "bpoil"), Counter(), {}
    clear_caches()
    with stores() as kinds, ExitStack() as timing:
        store, _ = kinds["SQLite"]
        configure(store, "bpoil", keywords=corpus.keywords(data, "bpoil"))
        publisher = Publisher(store, shipped())
        for stage, functions in STAGES.items():
            for owner, name in functions:
                timing.enter_context(
                    patch.object(owner, name, timed(getattr(owner, name), stage, spent))
                )
        for arrival in corpus.arrivals(articles):
            ingest.ingest(store, shipped(), "bpoil", [arrival])
            timeline = publisher.publish("bpoil")
            revisions[timeline.revision] = timeline.changes

    spent["splitting and cleaning"] -= spent["tagging"]
    each = {stage: 1000 * spent[stage] / len(articles) for stage in STAGES}
    yield Row(
        "Where an article's time goes on a replay of bpoil, SQLite",
        "; ".join(f"{stage} {ms:.1f} ms" for stage, ms in each.items()),
    )
    yield Plot("stages", "Time for each article on a replay of bpoil", "milliseconds", each)
    sizes = [len(c.added + c.changed + c.removed) for c in revisions.values()]
    result = f"median {median(sizes):.0f}, mean {fmean(sizes):.1f}, most {max(sizes)}"
    result += f"; {len(sizes):,} revisions from {len(articles):,} articles"
    yield Row("Entries changed by a revision on that replay, of 20", result)
