"""The Prometheus metrics of one process. None has a label per story: there may be thousands."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from storysofar.consumers.monitoring.alert_conditions import TROUBLE_KINDS

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.records = self._counter("records", "Records read, by what became of them.", "outcome")
        self.unmatched = self._counter(
            "unmatched_records", "Newswire records that no story wanted."
        )
        self.days = self._counter("days_recomputed", "Days that ingest summarised again.")
        self.revisions = self._counter("revisions", "Revisions published.")
        self.expired = self._counter("expired_records", "Records that Kafka deleted unread.")
        self.losses = self._counter(
            "store_losses", "Times that the store was found to have lost data."
        )
        self.feed_polls = self._counter("feed_polls", "Polls of feeds, by their result.", "outcome")
        self.batch_seconds = self._histogram("batch_seconds", "Time to ingest a batch.")
        self.rank_seconds = self._histogram("rank_seconds", "Time to publish a changed story.")
        self.delay_seconds = self._histogram("delay_seconds", "Time from arrival to publication.")
        self.lag = self._gauge("consumer_lag", "Records unread in this consumer's partitions.")
        self.stories = self._gauge("stories", "Stories in the store.")
        self.owned = self._gauge("owned_stories", "Stories in this scheduler's share.")
        self.failing = self._gauge("failing_stories", "Stories whose last publish failed.")
        self.failing_feeds = self._gauge("failing_feeds", "Feeds whose last poll failed.")
        self.dirty = self._gauge("dirty_days", "Days that await a summary.")
        self.undelivered = self._gauge("undelivered_revisions", "Revisions not yet on the topic.")
        self.oldest = self._gauge("oldest_wait_seconds", "Age of the oldest unranked article.")
        self.pending = self._gauge("pending_approvals", "Proposals that wait for an editor.")
        self.oldest_pending = self._gauge("oldest_approval_seconds", "The longest such wait.")
        self.healthy = self._gauge("healthy", "1 unless this process's work is stuck.")
        self.trouble = self._gauge("trouble", "Troubles that /ops names, by their kind.", "kind")
        for kind in TROUBLE_KINDS:
            self.trouble.labels(kind)
        for outcome in ("accepted", "updated", "retracted", "duplicates", "rejected"):
            self.records.labels(outcome)
        for outcome in ("changed", "unchanged", "failed"):
            self.feed_polls.labels(outcome)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"storysofar_{name}", meaning, labels, registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(f"storysofar_{name}", meaning, labels, registry=self.registry)

    def _histogram(self, name: str, meaning: str) -> Histogram:
        return Histogram(f"storysofar_{name}", meaning, buckets=_SECONDS, registry=self.registry)
