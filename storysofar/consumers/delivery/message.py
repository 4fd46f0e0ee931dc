"""A message on its way to a destination, and the failure to deliver one."""

import secrets
from dataclasses import dataclass
from datetime import datetime

from storysofar.consumers.http_exchange import RequestFailed
from storysofar.engine.domain.alert_types import Alert


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    at: datetime
    alerts: tuple[Alert, ...]  # oldest first


class Refused(RequestFailed):
    """The message has surely not arrived. After any other failure, it may have."""


def new_message_id() -> str:
    return f"msg_{secrets.token_hex(12)}"
