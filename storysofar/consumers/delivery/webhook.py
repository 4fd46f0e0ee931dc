"""Posting a message to a webhook, signed by the Standard Webhooks scheme."""

import base64
import binascii
import secrets
import threading
from contextlib import aclosing
from datetime import UTC, datetime
from functools import partial

import httpx
import msgspec
from standardwebhooks import Webhook

from storysofar.consumers.delivery.message import Message, Refused
from storysofar.consumers.http_exchange import HEADERS, RequestFailed, exchange, refusal
from storysofar.consumers.private_addresses import GuardedTransport, PrivateAddress
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.state.delivery_types import Destination

TIMEOUT_SECONDS = 15
# A catch-up must not grow so large that its receiver refuses it for ever.
MAX_ALERTS = 1_000

# These statuses may come after the receiver has acted on the message.
_IN_DOUBT = 500, 502, 504
_PREFIX = "whsec_"
# The lengths that the scheme allows a key, in bytes.
_KEY_BYTES = range(24, 65)


def new_secret() -> str:
    return _PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()


def checked_secret(secret: str) -> str:
    try:
        key = base64.b64decode(encoded := secret.strip().removeprefix(_PREFIX), validate=True)
    except (binascii.Error, ValueError):
        key = b""
    if len(key) not in _KEY_BYTES:
        raise InvalidSetting(f"a secret is {_PREFIX} and then 24 to 64 bytes in base64")
    return _PREFIX + encoded


def post(to: Destination, message: Message, private_networks: str, stop: threading.Event) -> None:
    """Return once the receiver has answered with a 2xx status, or raise `RequestFailed`."""
    withdrawals_last = sorted(message.alerts, key=lambda alert: alert.about_at is not None)
    kept = {alert.id for alert in withdrawals_last[-MAX_ALERTS:]}
    alerts = [alert for alert in message.alerts if alert.id in kept]
    data = {"destination": to.id, "alerts": alerts, "omitted": len(message.alerts) - len(alerts)}
    body = msgspec.json.encode({"type": "alerts", "timestamp": message.at, "data": data}).decode()
    now = datetime.now(UTC)
    headers = HEADERS | {
        "Content-Type": "application/json",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(to.secret or "").sign(message.id, now, body),
    }
    transport = partial(GuardedTransport, private_networks, trusted=to.trusted)

    async def send() -> None:
        async with httpx.AsyncClient(transport=transport(), timeout=None) as client:
            request = client.build_request("POST", to.url, content=body, headers=headers)
            try:
                async with aclosing(await client.send(request, stream=True)) as response:
                    if not response.is_success:
                        failure = refusal(response)
                        kind = RequestFailed if response.status_code in _IN_DOUBT else Refused
                        raise kind(str(failure), failure.retry_after)
            except (httpx.ConnectError, httpx.ConnectTimeout, PrivateAddress) as error:
                raise Refused(f"no connection was made: {error}") from None

    exchange(send, TIMEOUT_SECONDS, stop)
