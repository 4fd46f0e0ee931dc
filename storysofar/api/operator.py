"""The operators' part of `Stories`: feeds, and whether all is well."""

from typing import TYPE_CHECKING

from storysofar.api.desk import Desk
from storysofar.consumers.feeds.settings import POLL_SECONDS, Feed

if TYPE_CHECKING:
    from storysofar.consumers.monitoring.overview import Overview
    from storysofar.consumers.steps.ingest_report import IngestReport


class Operator(Desk):
    def add_feed(
        self,
        story: str,
        url: str,
        *,
        every: float = POLL_SECONDS,
        trusted: bool = True,
        private_networks: str = "",
    ) -> "IngestReport":
        """Poll a feed into the story and publish. From then on, every `serve` polls it.

        Only a `trusted` address may be private, and no redirect may, except in `private_networks`.
        """
        from storysofar.consumers.feeds.stored import add_feed

        feed = Feed(url.strip(), story, every, trusted=trusted, private_networks=private_networks)
        report = add_feed(self._store, self._models, feed)
        self._publisher.publish(story)
        return report

    def remove_feed(self, story: str, url: str) -> None:
        """Stop polling a feed that was added. Its articles stay."""
        from storysofar.consumers.feeds.stored import remove_feed

        remove_feed(self._store, story, url.strip())

    def ops(self) -> "Overview":
        """Whether readers are getting current timelines, what is wrong, and the figures."""
        from storysofar.consumers.monitoring.overview import survey

        return survey(self._store)

    def dismiss(self, name: str) -> None:
        """Stop counting a worker that has gone, or a loss that has been made good, as trouble."""
        from storysofar.consumers.monitoring.overview import dismiss

        dismiss(self._store, name)
