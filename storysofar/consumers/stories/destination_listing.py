"""Reading the destinations of alerts, as they may be shown."""

from dataclasses import dataclass, field

from storysofar.engine.domain.alert_types import When
from storysofar.state.delivery_types import Cursor, DeliveryProgress, Destination
from storysofar.state.store_protocol import Store


@dataclass(frozen=True, slots=True)
class DestinationListing:
    id: str
    story: str | None  # None for all stories
    to: str  # its address, less any secret
    name: str
    when: When
    digest: str | None
    delivered_at: float | None  # in epoch seconds, as is the next
    failing_since: float | None
    error: str | None
    secret: str | None = field(default=None, repr=False)  # a webhook's, given only as it is added


def every_destination(store: Store) -> list[Destination]:
    found = (each for kept in store.destinations.all().values() for each in kept)
    return sorted(found, key=lambda each: (each.story, each.added))


def listed_destinations(store: Store) -> list[DestinationListing]:
    found = every_destination(store)
    progress = store.deliveries.all() if found else {}
    return [listing_of(each, progress.get(each.id)) for each in found]


def listing_of(to: Destination, progress: DeliveryProgress | None = None) -> DestinationListing:
    progress, digest = progress or DeliveryProgress(Cursor(), to.added), to.digest
    about = to.id, to.story or None, to.address, to.name, to.when, str(digest) if digest else None
    return DestinationListing(*about, progress.delivered_at, progress.failing_since, progress.error)
