"""A feed as the operator describes it."""

from typing import Annotated
from urllib.parse import parse_qsl, urlsplit

from msgspec import Meta, Struct

from storysofar.consumers.steps.stories import check_name
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.links import without_credentials
from storysofar.formats.options import ReadOptions

# Often enough for a running story, and seldom enough that publishers do not block the poller.
POLL_SECONDS = 300
# A shorter value in a query is a page number or a language.
SHORTEST_KEY = 6

SHORTEST_WAIT, LONGEST_WAIT = 0.1, 86_400

Seconds = Annotated[float, Meta(ge=SHORTEST_WAIT, le=LONGEST_WAIT)]


class Feed(Struct, frozen=True, forbid_unknown_fields=True):
    url: str
    story: str
    every: Seconds = POLL_SECONDS
    timeout: Seconds = 30  # for a whole fetch, redirects included
    map: tuple[str, ...] = ()
    encoding: str | None = None
    day_first: bool | None = None

    def __post_init__(self) -> None:
        check_name(self.story)
        self.read_options()  # A bad one is refused now, and not at every poll.
        if not SHORTEST_WAIT <= self.every <= LONGEST_WAIT:
            raise InvalidSetting(f"every must be from {SHORTEST_WAIT} to {LONGEST_WAIT:,} seconds")
        if not is_web_address(self.url):  # Not quoted: there is no telling which part is secret.
            raise InvalidSetting("a feed's url must be http://HOST/… or https://HOST/…")

    @property
    def name(self) -> str:
        """The URL without the parts that may hold a password or a key. Show only this."""
        return without_credentials(self.url)

    def without_secrets(self, message: str) -> str:
        """Some services quote the key that they refuse."""
        for _, value in parse_qsl(urlsplit(self.url).query):
            message = message.replace(value, "…") if len(value) >= SHORTEST_KEY else message
        return message

    def read_options(self) -> ReadOptions:
        return ReadOptions(self.map, self.encoding, self.day_first, given_as="settings")


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        reachable = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return reachable and parts.scheme in ("http", "https") and url.isprintable()
