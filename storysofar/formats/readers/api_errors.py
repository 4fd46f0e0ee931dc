"""Recognising a news API's error reply, and finding its message."""

import re
from collections.abc import Iterator, Mapping

from storysofar.formats.records.field_names import normalised_name

MAX_MESSAGE = 300
# Services nest a message this deep, as in `fault.detail.errorcode`.
MAX_DEPTH = 3
# No error reply has more fields.
MAX_REPLY_FIELDS = 20

_FAILED_STATUS = re.compile(r"(?i:error|fail|failed)|[45]\d\d")
_ERROR_FIELDS = frozenset(("error", "errors", "fault"))
_NOTE_FIELDS = frozenset(("message", "errormessage", "information", "note", "detail"))
# A reply that holds nothing but these is an error too.
_STATUS_FIELDS = _NOTE_FIELDS | {"code", "status"}
_MESSAGE_FIELDS = _ERROR_FIELDS | _NOTE_FIELDS | {"faultstring"}


def api_error_message(reply: object) -> str:
    """The service's own message, or nothing if the reply is not an error."""
    if not isinstance(reply, Mapping) or len(reply) > MAX_REPLY_FIELDS:
        return ""
    named = {normalised_name(name): value for name, value in reply.items()}
    if isinstance(inner := named.get("response"), Mapping) and "response" not in inner:
        return api_error_message(inner)
    failed = (
        _FAILED_STATUS.fullmatch(str(named.get("status") or named.get("statuscode")))
        or named.get("success") is False
        or any(named.get(name) for name in _ERROR_FIELDS)
    )
    is_wordpress = str(named.get("code")).startswith("rest_")
    if not (failed or is_wordpress or named.keys() <= _STATUS_FIELDS):
        return ""
    message = next(_messages(reply, 0), "it gave no message" if failed else "")
    return " ".join(message[:MAX_MESSAGE].encode(errors="replace").decode().split())


def _messages(value: object, depth: int, in_message_field: bool = False) -> Iterator[str]:
    if isinstance(value, str) and in_message_field and value.strip():
        yield value
    elif isinstance(value, list) and value and depth <= MAX_DEPTH:
        yield from _messages(value[0], depth + 1, in_message_field)
    elif isinstance(value, Mapping) and depth <= MAX_DEPTH:
        found = [each for name, each in value.items() if normalised_name(name) in _MESSAGE_FIELDS]
        for each in found or value.values():
            yield from _messages(each, depth + 1, in_message_field or bool(found))
