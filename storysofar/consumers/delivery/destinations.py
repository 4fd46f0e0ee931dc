"""Adding and removing the destinations of alerts."""

import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args
from urllib.parse import urljoin, urlsplit

from storysofar.consumers.delivery import apprise_services, webhook
from storysofar.consumers.delivery.digest_schedule import parse_digest
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.private_addresses import check_host
from storysofar.consumers.private_networks import networks_in
from storysofar.consumers.stories.destination_listing import every_destination
from storysofar.consumers.stories.story_management import settings_of
from storysofar.engine.domain.alert_types import When
from storysofar.engine.domain.errors import Conflict, InvalidSetting, NotFound
from storysofar.formats.url_cleaning import HIDDEN, is_web_address, without_credentials
from storysofar.state.delivery_types import (
    ALL_STORIES,
    Cursor,
    DeliveryProgress,
    Destination,
    StoryCursor,
)
from storysofar.state.store_protocol import Store

# For each story, and for all stories. Every publish reads them.
MAX_DESTINATIONS = 100
MAX_URL, MAX_NAME = 4_000, 100


@dataclass(frozen=True, slots=True, kw_only=True)
class DestinationRequest:
    to: str = field(repr=False)
    when: When = "major"
    digest: str | None = None
    at: str | None = None
    timezone: str | None = None
    name: str = ""
    secret: str | None = field(default=None, repr=False)


def new_destination(
    store: Store, story: str, request: DestinationRequest, private_networks: str, *, trusted: bool
) -> Destination:
    url, when, name = request.to.strip(), request.when, request.name.strip()
    if when not in get_args(When):
        raise InvalidSetting(f"when must be one of {', '.join(get_args(When))}")
    if len(url) > MAX_URL or len(name) > MAX_NAME or not name.isprintable():
        raise InvalidSetting(f"an address has up to {MAX_URL:,} characters, and a name {MAX_NAME}")
    if (request.at or request.timezone) and not request.digest:
        raise InvalidSetting("a time and a time zone are for a digest; give its duration too")
    zone = request.timezone or (story and settings_of(store.head(story)).timezone) or "UTC"
    digest = parse_digest(request.digest, request.at, zone) if request.digest else None
    try:
        address, secret = _address_and_secret(url, request.secret, private_networks, trusted)
    except RequestFailed as failure:
        raise InvalidSetting(f"the address is refused: {failure}") from None
    id = secrets.token_hex(4)
    return Destination(id, story, url, address, secret, when, digest, trusted, name, time.time())


def add_destination(store: Store, new: Destination, suggested: Iterable[str]) -> None:
    """Store it, with its cursor at the present, so that it is sent only what comes next."""

    def with_new(others: tuple[Destination, ...] | None) -> tuple[Destination, ...]:
        for each in (others := others or ()):
            if (each.url, each.when, each.digest) == (new.url, new.when, new.digest):
                raise Conflict(f"that address gets these alerts already, as {each.id}")
        if len(others) >= MAX_DESTINATIONS:
            raise InvalidSetting(f"the limit is {MAX_DESTINATIONS} destinations; remove one first")
        return *others, new

    heads = store.heads() if new.story == ALL_STORIES else [store.head(new.story)]
    stories = {h.story: StoryCursor(h.alerts, h.revision, first=h.alerts) for h in heads}
    progress = DeliveryProgress(Cursor(stories, tuple(suggested)), new.added)
    with_new(store.destinations.get(new.story))  # One that is refused must leave no cursor.
    store.deliveries.change(new.id, lambda _: progress)
    store.destinations.change(new.story, with_new)


def remove_destination(store: Store, gone: Destination) -> None:
    store.destinations.change(
        gone.story, lambda kept: tuple(each for each in kept or () if each.id != gone.id) or None
    )
    store.deliveries.change(gone.id, lambda _: None)


def destination_with(store: Store, which: str) -> Destination:
    """The one with this id, or else the only one with this name, story or whole address."""
    every = every_destination(store)
    found = [each for each in every if each.id == which]
    found = found or [
        each for each in every if which and which in (each.name, each.story, each.url)
    ]
    if found[1:]:
        raise InvalidSetting(f"several match; give an id: {', '.join(each.id for each in found)}")
    if not found:  # It is not quoted, because it may be an address with a key in it.
        raise NotFound("there is no such destination; the list of them gives each one's id")
    return found[0]


def _address_and_secret(
    url: str, secret: str | None, private_networks: str, trusted: bool
) -> tuple[str, str | None]:
    if apprise_services.is_for_apprise(url):
        if secret:
            raise InvalidSetting("only a webhook takes a secret")
        return apprise_services.checked_address(url, private_networks, trusted=trusted), None
    if not is_web_address(url):
        raise InvalidSetting("a webhook's address must be http://HOST/… or https://HOST/…")
    if not trusted:
        check_host(urlsplit(url).hostname or "", networks_in(private_networks))
    # A webhook's path is often all that guards it, whatever that looks like.
    address = urljoin(without_credentials(url), f"/{HIDDEN}")
    return address, webhook.checked_secret(secret) if secret else webhook.new_secret()
