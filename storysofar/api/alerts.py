"""`Alerts`: where a store's alerts go, and sending them."""

import threading
from contextlib import closing
from dataclasses import replace

from storysofar.consumers.delivery import destinations
from storysofar.consumers.delivery.alert_sender import AlertSender, DeliveryAttempt
from storysofar.consumers.delivery.courier import Courier
from storysofar.consumers.delivery.destinations import DestinationRequest
from storysofar.consumers.delivery.outbox import Outbox
from storysofar.consumers.discovery.shared_finder import SharedFinder
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.steps.publish import Publisher
from storysofar.consumers.stories.destination_listing import (
    DestinationListing,
    listed_destinations,
    listing_of,
)
from storysofar.consumers.stories.story_management import check_name, existing
from storysofar.engine.domain.alert_types import Alert, When, major_alerts
from storysofar.engine.domain.errors import UnusableInput
from storysofar.state.delivery_types import ALL_STORIES
from storysofar.state.store_protocol import Store


class Alerts:
    def __init__(self, store: Store, publisher: Publisher, finder: SharedFinder) -> None:
        self._store, self._publisher = store, publisher
        self._outbox = Outbox(store, publisher, finder)

    def add(
        self,
        story: str | None,
        to: str,
        *,
        when: When = "major",
        digest: str | None = None,
        at: str | None = None,
        timezone: str | None = None,
        name: str = "",
        secret: str | None = None,
        trusted: bool = True,
        private_networks: str = "",
    ) -> DestinationListing:
        """Send the story's alerts, or with None every story's, to an address from now on.

        Only the answer holds a webhook's secret. The address may be private if it is `trusted`,
        or in `private_networks`.
        """
        request = DestinationRequest(
            to=to, when=when, digest=digest, at=at, timezone=timezone, name=name, secret=secret
        )
        holder = ALL_STORIES if story is None else check_name(story)
        new = destinations.new_destination(
            self._store, holder, request, private_networks, trusted=trusted
        )
        suggested = self._outbox.suggested() if new.gets_suggestions else ()
        destinations.add_destination(self._store, new, suggested)
        return replace(listing_of(new), secret=new.secret)

    def destinations(self, story: str | None = None) -> list[DestinationListing]:
        """Every destination, or those that get this story's alerts."""
        found = listed_destinations(self._store)
        return [each for each in found if story is None or each.story in (story, None)]

    def test(self, id: str, *, private_networks: str = "") -> None:
        """Send a test to the destination now. If it is not delivered, the error says why."""
        to = destinations.destination_with(self._store, id)
        try:
            self._courier(private_networks).test(to)
        except RequestFailed as failure:
            raise UnusableInput(f"{to.address}: {failure}") from None

    def remove(self, id: str) -> None:
        """Stop sending to the destination, and forget its address."""
        destinations.remove_destination(self._store, destinations.destination_with(self._store, id))

    def send(self, *, private_networks: str = "") -> list[DeliveryAttempt]:
        """Send what is due now, as a scheduler would."""
        with closing(AlertSender(self._store, self._courier(private_networks))) as sender:
            return list(sender.send_all())

    def major(self, story: str) -> list[Alert]:
        """The story's major developments, newest first. A withdrawn one has only its notice."""
        existing(self._store, story)
        return major_alerts(story, self._publisher.alert_log(story))[::-1]

    def _courier(self, private_networks: str) -> Courier:
        return Courier(self._store, self._outbox, private_networks, threading.Event())
