"""What each long-running process reports about itself, so that any of them can show them all."""

from dataclasses import dataclass

# A dead worker's last report, and the rejections in it, stay on show for a day.
KEPT_SECONDS = 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class SetAside:
    at: float
    origin: str
    reason: str


@dataclass(frozen=True, slots=True)
class Heartbeat:
    worker: str
    role: str
    at: float
    stopped: bool = False  # it said goodbye, as a crashed worker cannot
    problems: tuple[str, ...] = ()
    lag: int | None = None  # records not yet consumed, in the partitions that it holds
    # Over the last minute:
    articles_per_second: float = 0.0
    days_per_second: float = 0.0
    delays: tuple[float, ...] = ()  # a sample of seconds from arrival to publication
    rejections: tuple[SetAside, ...] = ()  # the most recent, however old
    store_lost_at: float | None = None  # when it last found the store emptied or gone back
