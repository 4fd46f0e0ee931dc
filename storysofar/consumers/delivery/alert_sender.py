"""Sending every destination what is due, each in its own thread so that none delays another."""

from collections.abc import Callable, Container, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from storysofar.consumers.delivery.courier import Courier
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.consumers.periodic_jobs import MAX_THREADS
from storysofar.consumers.stories.destination_listing import every_destination
from storysofar.engine.domain.errors import ShutdownRequested, Unavailable
from storysofar.state.delivery_types import DeliveryProgress, Destination
from storysofar.state.store_protocol import Store


@dataclass(frozen=True, slots=True)
class DeliveryAttempt:
    destination: str  # its id
    alerts: int = 0  # how many were delivered
    error: str | None = None


class AlertSender:
    def __init__(
        self,
        store: Store,
        courier: Courier,
        on_attempt: Callable[[DeliveryAttempt], None] = lambda _: None,
    ) -> None:
        self._store, self._courier, self._on_attempt = store, courier, on_attempt
        self._threads = ThreadPoolExecutor(MAX_THREADS)
        self._under_way: dict[str, Future[DeliveryAttempt]] = {}

    def close(self) -> None:
        self._threads.shutdown()

    def tick(self) -> None:
        """Start what is due, and return at once."""
        with suppress(Unavailable):  # The scheduler reports an outage.
            self._start()

    def send_all(self) -> Iterator[DeliveryAttempt]:
        """Send until nothing is due. A destination that fails is not tried again."""
        failed: set[str] = set()
        for _ in range(2):  # A message that is pending, and then what has come since.
            for attempt in [each.result() for each in self._start(failed)]:
                failed |= {attempt.destination} if attempt.error else set()
                if attempt.alerts or attempt.error:
                    yield attempt

    def _start(self, left_out: Container[str] = ()) -> list[Future[DeliveryAttempt]]:
        self._under_way = {id: each for id, each in self._under_way.items() if not each.done()}
        destinations = [e for e in every_destination(self._store) if e.id not in self._under_way]
        if not destinations:
            return []
        # The heads are read second, so that none is older than a cursor.
        deliveries = self._store.deliveries.all()
        heads, started = {head.story: head for head in self._store.heads()}, {}
        for to in destinations:
            read = None if to.id in left_out else deliveries.get(to.id)
            if read and (step := self._courier.next_step(to, read, heads)):
                started[to.id] = self._threads.submit(self._attempt, to, read, step)
        self._under_way |= started
        return list(started.values())

    def _attempt(
        self, to: Destination, read: DeliveryProgress, step: DeliveryProgress
    ) -> DeliveryAttempt:
        try:
            attempt = DeliveryAttempt(to.id, self._courier.deliver(to, read, step))
        except ShutdownRequested:
            return DeliveryAttempt(to.id)
        except (RequestFailed, Unavailable) as failure:
            attempt = DeliveryAttempt(to.id, error=str(failure))
        if attempt.alerts or attempt.error:
            self._on_attempt(attempt)
        return attempt
