"""Delivering one destination's next message, at least once and in order.

Any number of processes may try at once, and any may be killed at any step.
"""

import logging
import random
import secrets
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from storysofar.consumers.delivery import apprise_services, webhook
from storysofar.consumers.delivery.digest_schedule import is_due
from storysofar.consumers.delivery.message import Message, Refused, new_message_id
from storysofar.consumers.delivery.outbox import Contents, Outbox
from storysofar.consumers.http_exchange import RequestFailed
from storysofar.engine.domain.alert_types import Alert
from storysofar.engine.domain.errors import ShutdownRequested
from storysofar.state.delivery_types import Cursor, DeliveryProgress, Destination, PendingMessage
from storysofar.state.store_protocol import Store, StoryHead

# A sender renews its lease three times in this long. A dead sender's then runs out.
LEASE_SECONDS = 6
# The wait after a failure doubles from the first to the longest, unless the receiver asks for more.
FIRST_WAIT, LONGEST_WAIT, LONGEST_ASKED = 1, 5 * 60, 60 * 60

_log = logging.getLogger("storysofar")


class _Overtaken(Exception):
    """Another sender has the destination, or it has been removed."""


class Courier:
    def __init__(
        self, store: Store, outbox: Outbox, private_networks: str, stop: threading.Event
    ) -> None:
        self._store, self._outbox = store, outbox
        self._networks, self._stop = private_networks, stop

    def next_step(
        self, to: Destination, progress: DeliveryProgress, heads: Mapping[str, StoryHead]
    ) -> DeliveryProgress | None:
        """The progress with the message that is due, if one is. None if there is nothing to do."""
        now = time.time()
        # A wait that is longer than any that is ever set was set by a wrong clock.
        if now < progress.busy_until < now + LONGEST_ASKED + LEASE_SECONDS:
            return None
        is_digest_due = to.digest is not None and is_due(to.digest, progress.checked_at, now)
        # A digest that surely never arrived gives way to the next, which holds its alerts too.
        if progress.pending and (progress.pending.may_have_arrived or not is_digest_due):
            return replace(progress, checked_at=now)
        if to.digest and not is_digest_due:
            return None
        if until := self._outbox.present(to, progress.cursor, heads, now):
            at = datetime.now(UTC).replace(microsecond=0)
            return replace(
                progress, checked_at=now, pending=PendingMessage(new_message_id(), at, until)
            )
        return replace(progress, checked_at=now, pending=None) if to.digest else None

    def deliver(self, to: Destination, read: DeliveryProgress, step: DeliveryProgress) -> int:
        """Take a `next_step`. Returns how many alerts were sent, or raises `RequestFailed`."""
        with suppress(_Overtaken):
            if step.pending:
                return self._deliver(to, read, step, step.pending)
            self._swap(to, read, step)
        return 0

    def test(self, to: Destination) -> None:
        """Send a test now, or raise `RequestFailed`. If it arrives, a wait after failures ends."""
        id, now = new_message_id(), datetime.now(UTC).replace(microsecond=0)
        self._send(
            to, Message(id, now, (Alert(id=id, kind="test", story=to.story or None, at=now),))
        )
        self._store.deliveries.change(
            to.id, lambda old: replace(old, busy_until=0) if old and not old.holder else old
        )

    def _deliver(
        self, to: Destination, read: DeliveryProgress, step: DeliveryProgress, due: PendingMessage
    ) -> int:
        # 1. Fix the message's id and extent, and take the lease. A crash from here on repeats it.
        holder, in_doubt = secrets.token_hex(8), replace(due, may_have_arrived=True)
        until = time.time() + LEASE_SECONDS
        self._swap(to, read, replace(step, pending=in_doubt, holder=holder, busy_until=until))

        # 2. Gather its alerts as they stand now, and send them.
        try:
            with ThreadPoolExecutor(1) as thread:
                sending = thread.submit(self._gather_and_send, to, step.cursor, due)
                while wait([sending], LEASE_SECONDS / 3).not_done:
                    until = time.time() + LEASE_SECONDS
                    self._as_holder(to, holder, partial(replace, busy_until=until))
                alerts, cursor = sending.result()
        except RequestFailed as failure:
            left = replace(step, pending=due if isinstance(failure, Refused) else in_doubt)
            failed = _failed(left, failure)
            self._as_holder(to, holder, lambda _: failed)
            raise

        # 3. Only then move the cursor.
        delivered_at = time.time() if alerts else step.delivered_at
        done = DeliveryProgress(cursor, step.checked_at, delivered_at=delivered_at)
        self._as_holder(to, holder, lambda _: done)
        return len(alerts)

    def _gather_and_send(self, to: Destination, cursor: Cursor, due: PendingMessage) -> Contents:
        try:
            if (contents := self._outbox.contents(to, cursor, due)).alerts:
                self._send(to, Message(due.id, due.at, tuple(contents.alerts)))
        except (RequestFailed, ShutdownRequested):
            raise
        except Exception as error:  # It is shown and tried again, as a receiver's fault would be.
            _log.exception("alert failed", extra={"destination": to.id})
            raise RequestFailed(f"it could not be sent ({type(error).__name__})") from None
        return contents

    def _send(self, to: Destination, message: Message) -> None:
        send = webhook.post if to.secret else apprise_services.notify
        send(to, message, self._networks, self._stop)

    def _swap(self, to: Destination, read: DeliveryProgress, new: DeliveryProgress) -> None:
        self._change(to, lambda old: new if old == read else None)

    def _as_holder(
        self, to: Destination, holder: str, change: Callable[[DeliveryProgress], DeliveryProgress]
    ) -> None:
        self._change(to, lambda old: change(old) if old.holder == holder else None)

    def _change(
        self, to: Destination, change: Callable[[DeliveryProgress], DeliveryProgress | None]
    ) -> None:
        def changed(old: DeliveryProgress | None) -> DeliveryProgress:
            if not (new := old and change(old)):
                raise _Overtaken
            return new

        self._store.deliveries.change(to.id, changed)


def _failed(progress: DeliveryProgress, failure: RequestFailed) -> DeliveryProgress:
    now, doublings = time.time(), min(progress.failures, 20)
    seconds = min(FIRST_WAIT * 2**doublings, LONGEST_WAIT) * random.uniform(0.5, 1)
    return replace(
        progress,
        holder="",
        busy_until=now + max(seconds, min(failure.retry_after, LONGEST_ASKED)),
        failures=progress.failures + 1,
        failing_since=progress.failing_since or now,
        error=str(failure),
    )
