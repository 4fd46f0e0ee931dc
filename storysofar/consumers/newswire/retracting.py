"""A retraction that names no story may be of an article that was sent to one by name."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from storysofar.consumers.steps.ingest import ingest_items, stored_in
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.engine.domain.article import IncomingRecord, Rejection, Retraction
from storysofar.engine.domain.article_identity import identify, retraction_keys
from storysofar.engine.domain.article_versions import ArticleVersions, Item, traces
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.filing import FilingCache
from storysofar.formats.links import without_tracking
from storysofar.state.newswire import WireRecord
from storysofar.state.store import Store, StoryHead


def retract_in_stories(
    store: Store,
    models: Models,
    batch: Sequence[IncomingRecord | Rejection],
    wire: Mapping[str, WireRecord],
    arrived: float,
) -> tuple[set[str], dict[str, IngestReport]]:
    """The ids that were found, and what was retracted in each story. It costs a read a story."""
    named = [
        (name, each)
        for each in batch
        if isinstance(each, IncomingRecord) and isinstance(each.item, Retraction)
        for name in retraction_keys(each.item)
    ]
    found, reports = set(), {}
    for head in (head for head in store.heads() if head.config) if named else ():
        read, items = stored_in(store, head.story), defaultdict[str, list[Item]](list)
        held = zip(named, read([name for name, _ in named]), strict=True)
        for arrival in dict.fromkeys(arrival for (_, arrival), known in held if known):
            wired = wire.get(arrival.item.id, WireRecord()).versions
            for id, item in identify([arrival], read):
                if any(known and _is_meant(known, arrival, wired) for known in read([id])):
                    items[id].append(item)
                    found.add(arrival.item.id)
        report = ingest_items(
            store, models, partial(_head, store, head), items, arrived, FilingCache()
        )
        if report.retracted:
            reports[head.story] = replace(report, duplicates=0, stale=0)
    return found, reports


def _is_meant(known: ArticleVersions, retraction: IncomingRecord, wired: ArticleVersions) -> bool:
    """Not if the retraction's link, or the wire, shows that its id means another article."""
    if not (article := known.any_version):
        return False
    if retraction.link and article.url:
        return without_tracking(article.url) == retraction.link
    return not wired.any_version or not traces(known).isdisjoint(traces(wired))


def _head(store: Store, read: StoryHead) -> StoryHead | None:
    return head if (head := store.head(read.story)).epoch == read.epoch else None
