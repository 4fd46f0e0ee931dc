"""Applying a retraction that names no story to every story that holds its article."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from storysofar.consumers.steps.ingest import ingest_items, stored_in
from storysofar.consumers.steps.ingest_report import IngestReport
from storysofar.consumers.stories.story_management import up_to_date
from storysofar.engine.domain.article_identity import identify, retraction_keys
from storysofar.engine.domain.article_versions import ArticleVersions, VersionUpdate, traces
from storysofar.engine.domain.incoming_records import IncomingRecord, Rejection, Retraction
from storysofar.engine.domain.model_protocols import Models
from storysofar.engine.sentence_filing import FilingCache
from storysofar.formats.url_cleaning import without_tracking
from storysofar.state.routing_store import RoutingRecord
from storysofar.state.store_protocol import Store, StoryHead


def retract_in_stories(
    store: Store,
    models: Models,
    batch: Sequence[IncomingRecord | Rejection],
    wire: Mapping[str, RoutingRecord],
    arrived: float,
) -> tuple[set[str], dict[str, IngestReport]]:
    """Apply the batch's retractions in every story, at the cost of a read for each story.

    Returns the retractions' ids that matched, and a report for each story that changed.
    """
    keyed = [
        (name, each)
        for each in batch
        if isinstance(each, IncomingRecord) and isinstance(each.item, Retraction)
        for name in retraction_keys(each.item)
    ]
    found, reports = set(), {}
    for head in (head for head in store.heads() if head.config) if keyed else ():
        read, items = stored_in(store, head.story), defaultdict[str, list[VersionUpdate]](list)
        stored = zip(keyed, read([name for name, _ in keyed]), strict=True)
        for record in dict.fromkeys(record for (_, record), known in stored if known):
            on_wire = wire.get(record.item.id, RoutingRecord()).versions
            for id, item in identify([record], read):
                if any(known and _is_target(known, record, on_wire) for known in read([id])):
                    items[id].append(item)
                    found.add(record.item.id)
        current_head = partial(head_unless_deleted, store, head.story, head.epoch)
        report = ingest_items(store, models, current_head, items, arrived, FilingCache())
        if report.retracted:
            reports[head.story] = replace(report, duplicates=0, stale=0)
    return found, reports


def _is_target(
    known: ArticleVersions, retraction: IncomingRecord, on_wire: ArticleVersions
) -> bool:
    """False if its link or a routing record shows that a retraction's id means another article."""
    if not (article := known.any_version):
        return False
    if retraction.link and article.url:
        return without_tracking(article.url) == retraction.link
    return not on_wire.any_version or not traces(known).isdisjoint(traces(on_wire))


def head_unless_deleted(store: Store, story: str, epoch: int) -> StoryHead | None:
    """The story's head, or None once it has been deleted: routing never brings one back."""
    head = store.head(story)
    up_to_date(head)  # Refuses a story that a newer release has rebuilt.
    return head if head.epoch == epoch else None
