"""Where alerts go, and how far each destination has got."""

from dataclasses import dataclass, field
from datetime import datetime

from storysofar.engine.domain.alert_types import When

# What a destination has in place of a story's name, if it is for them all.
ALL_STORIES = ""
SECONDS_IN = {"d": 86_400, "h": 3_600, "m": 60, "s": 1}


@dataclass(frozen=True, slots=True)
class DigestSchedule:
    seconds: int
    at: int  # one digest is due this many seconds after local midnight
    timezone: str

    def __str__(self) -> str:
        """Such as "1d at 08:00 Europe/London"."""
        unit, seconds = next(each for each in SECONDS_IN.items() if self.seconds % each[1] == 0)
        every, (hours, minutes) = f"{self.seconds // seconds}{unit}", divmod(self.at // 60, 60)
        is_frequent = self.seconds <= SECONDS_IN["h"]
        return every if is_frequent else f"{every} at {hours:02}:{minutes:02} {self.timezone}"


@dataclass(frozen=True, slots=True)
class Destination:
    id: str
    story: str
    url: str = field(repr=False)  # It may hold a key.
    address: str  # what may be shown of that
    secret: str | None = field(repr=False)  # a webhook's; None if Apprise sends to it
    when: When
    digest: DigestSchedule | None
    trusted: bool  # an operator added it, so its address may be private
    name: str
    added: float

    @property
    def gets_suggestions(self) -> bool:
        return self.story == ALL_STORIES


@dataclass(frozen=True, slots=True)
class StoryCursor:
    alerts: int = 0  # a number in the story's log of alerts
    revision: int = 0
    proposals: float = 0  # it has been told of the proposals that waited at this time
    first: int = 0  # the log's number when the destination was added
    skipped: tuple[int, ...] = ()  # lines that it passed but never got, as they were withdrawn

    def has_had(self, number: int) -> bool:
        return self.first < number <= self.alerts and number not in self.skipped


@dataclass(frozen=True, slots=True)
class Cursor:
    stories: dict[str, StoryCursor] = field(default_factory=dict)
    suggested: tuple[str, ...] = ()  # the names of the found stories that it knows of


@dataclass(frozen=True, slots=True)
class PendingMessage:
    """A message whose id and extent are fixed. It holds no text, which may be withdrawn."""

    id: str
    at: datetime
    until: Cursor  # with only the stories that have moved
    may_have_arrived: bool = False  # an attempt ended with no clear refusal


@dataclass(frozen=True, slots=True)
class DeliveryProgress:
    cursor: Cursor
    checked_at: float  # when the last message was due, which a digest's next time follows
    pending: PendingMessage | None = None
    holder: str = ""  # the sender that is making an attempt
    busy_until: float = 0  # the end of that sender's lease, or of the wait after a failure
    delivered_at: float | None = None
    failures: int = 0  # in a row
    failing_since: float | None = None
    error: str | None = None
