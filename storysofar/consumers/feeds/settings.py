"""One feed's settings: its URL, its story, how often to poll it and how to read it."""

import re
from typing import Annotated

from msgspec import Meta, Struct

from storysofar.consumers.private_networks import networks_in
from storysofar.consumers.stories.story_management import check_name
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.read_options import ReadOptions
from storysofar.formats.url_cleaning import (
    HIDDEN,
    SHORTEST_KEY,
    is_web_address,
    keys_in,
    secrets_in,
    without_credentials,
)
from storysofar.state.store_protocol import WIRE

# Often enough for a running story, and seldom enough that publishers do not block the poller.
POLL_SECONDS = 300

# This many characters of a key are enough to recognise it by.
KEY_PREFIX_LENGTH = 10

MIN_SECONDS, MAX_SECONDS = 0.1, 86_400

Seconds = Annotated[float, Meta(ge=MIN_SECONDS, le=MAX_SECONDS)]


class Feed(Struct, frozen=True, forbid_unknown_fields=True):
    url: str
    story: str = WIRE
    every: Seconds = POLL_SECONDS
    timeout: Seconds = 30  # for a whole fetch, redirects included
    map: tuple[str, ...] = ()
    encoding: str | None = None
    day_first: bool | None = None
    trusted: bool = True  # an operator gave its URL, so it may be a private address
    private_networks: str = ""  # those that it and its redirects may reach, comma-separated
    wire: bool = False  # in place of a story

    def __post_init__(self) -> None:
        if self.wire and self.story != WIRE:
            raise InvalidSetting("a feed goes to a story or to the wire, not to both")
        if not self.wire:
            if self.story == WIRE:
                raise InvalidSetting("a feed needs a `story`, or else `wire = true`")
            check_name(self.story)
        self.read_options()  # A bad one is refused now, and not at every poll.
        networks_in(self.private_networks)
        if not MIN_SECONDS <= self.every <= MAX_SECONDS:
            raise InvalidSetting(f"every must be from {MIN_SECONDS} to {MAX_SECONDS:,} seconds")
        if not is_web_address(self.url):  # The URL is not quoted, because it may hold a secret.
            raise InvalidSetting("a feed's url must be http://HOST/… or https://HOST/…")

    @property
    def name(self) -> str:
        """The URL without the parts that may hold a password or a key. Show only this."""
        return without_credentials(self.url)

    def without_secrets(self, message: str) -> str:
        """The message without the URL's secrets, which some services quote, whole or cut short."""
        for secret in sorted(secrets_in(self.url), key=len, reverse=True):
            start = rf"{re.escape(secret[:KEY_PREFIX_LENGTH])}[\w%-]*"
            whole = rf"(?<!\w){re.escape(secret)}(?!\w)"
            is_long = len(secret) >= SHORTEST_KEY
            message = message.replace(secret, HIDDEN) if is_long else re.sub(whole, HIDDEN, message)
            message = re.sub(start, HIDDEN, message) if len(secret) > KEY_PREFIX_LENGTH else message
        return message

    def without_keys(self, body: bytes) -> bytes:
        """The body without the feed's keys, which some services put in their items' links."""
        for key in keys_in(self.url):
            if len(key) >= SHORTEST_KEY:
                in_link = rb"(?:(?<=[=/:])|(?<=%%3D))%s(?![A-Za-z0-9])" % re.escape(key.encode())
                body = re.sub(in_link, b"-", body)
        return body

    def read_options(self) -> ReadOptions:
        return ReadOptions(self.map, self.encoding, self.day_first, given_as="settings")
