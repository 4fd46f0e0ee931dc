"""The Prometheus metrics of one process. None has a label per story: there may be thousands."""

from functools import partial

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from storysofar.consumers.monitoring.alert_conditions import TROUBLE_KINDS

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        counter = partial(Counter, namespace="storysofar", registry=registry)
        gauge = partial(Gauge, namespace="storysofar", registry=registry)
        histogram = partial(Histogram, namespace="storysofar", registry=registry, buckets=_SECONDS)
        self.records = counter("records", "Records read, by what became of them.", ["outcome"])
        self.unmatched = counter("unmatched_records", "Newswire records that no story wanted.")
        self.days = counter("days_recomputed", "Days that ingest summarised again.")
        self.revisions = counter("revisions", "Revisions published.")
        self.expired = counter("expired_records", "Records that Kafka deleted unread.")
        self.losses = counter("store_losses", "Times that the store was found to have lost data.")
        self.feed_polls = counter("feed_polls", "Polls of feeds, by their result.", ["outcome"])
        self.messages = counter("alert_messages", "Attempts to send alerts.", ["outcome"])
        self.llm_calls = counter("llm_calls", "Calls to the language model.", ["outcome"])
        self.llm_tokens = counter("llm_tokens", "Tokens sent to and from the language model.")
        self.batch_seconds = histogram("batch_seconds", "Time to ingest a batch.")
        self.rank_seconds = histogram("rank_seconds", "Time to publish a changed story.")
        self.delay_seconds = histogram("delay_seconds", "Time from arrival to publication.")
        self.lag = gauge("consumer_lag", "Records unread in this consumer's partitions.")
        self.stories = gauge("stories", "Stories in the store.")
        self.owned = gauge("owned_stories", "Stories in this scheduler's share.")
        self.failing = gauge("failing_stories", "Stories whose last publish failed.")
        self.failing_feeds = gauge("failing_feeds", "Feeds whose last poll failed.")
        self.dirty = gauge("dirty_days", "Days that await a summary.")
        self.undelivered = gauge("undelivered_revisions", "Revisions not yet on the topic.")
        self.oldest = gauge("oldest_wait_seconds", "Age of the oldest unranked article.")
        self.pending = gauge("pending_approvals", "Proposals that wait for an editor.")
        self.oldest_pending = gauge("oldest_approval_seconds", "The longest such wait.")
        self.llm_waiting = gauge("llm_waiting_lines", "Lines that wait for the language model.")
        self.healthy = gauge("healthy", "1 unless this process's work is stuck.")
        self.trouble = gauge("trouble", "Troubles that /ops names, by their kind.", ["kind"])
        for kind in TROUBLE_KINDS:
            self.trouble.labels(kind)
        for outcome in ("accepted", "updated", "retracted", "duplicates", "rejected"):
            self.records.labels(outcome)
        for outcome in ("changed", "unchanged", "failed"):
            self.feed_polls.labels(outcome)
        for outcome in ("delivered", "failed"):
            self.messages.labels(outcome)
        for outcome in ("answered", "failed"):
            self.llm_calls.labels(outcome)
