"""The replies in which news services say that a request has failed."""

import re
from collections.abc import Iterator, Mapping

from storysofar.formats.records.field_names import plain_name

LONGEST_MESSAGE = 300
# Services nest a message this deep, as in `fault.detail.errorcode`.
DEEPEST = 3
# No error reply has more fields.
WIDEST = 20

_FAILED = re.compile(r"(?i:error|fail|failed)|[45]\d\d")
_FAILURES = frozenset(("error", "errors", "fault"))
# A reply that holds nothing but these is an error too.
_REMARKS = frozenset(("message", "errormessage", "information", "note", "detail", "code", "status"))
_SAYS = _FAILURES | {"message", "errormessage", "information", "note", "detail", "faultstring"}


def failure_in(reply: object) -> str:
    """The service's own message, or nothing if the reply is not an error."""
    if not isinstance(reply, Mapping) or len(reply) > WIDEST:
        return ""
    named = {plain_name(name): value for name, value in reply.items()}
    if isinstance(inner := named.get("response"), Mapping) and "response" not in inner:
        return failure_in(inner)
    failed = (
        _FAILED.fullmatch(str(named.get("status") or named.get("statuscode")))
        or named.get("success") is False
        or any(named.get(name) for name in _FAILURES)
    )
    if not failed and not (named.keys() <= _REMARKS or _is_wordpress(named)):
        return ""
    message = next(_messages(reply, 0), "it gave no message" if failed else "")
    return " ".join(message[:LONGEST_MESSAGE].encode(errors="replace").decode().split())


def _is_wordpress(named: Mapping[str, object]) -> bool:
    return str(named.get("code")).startswith("rest_")


def _messages(value: object, depth: int, wanted: bool = False) -> Iterator[str]:
    if isinstance(value, str) and wanted and value.strip():
        yield value
    elif isinstance(value, list) and value and depth <= DEEPEST:
        yield from _messages(value[0], depth + 1, wanted)
    elif isinstance(value, Mapping) and depth <= DEEPEST:
        said = [each for name, each in value.items() if plain_name(name) in _SAYS]
        for each in said or value.values():
            yield from _messages(each, depth + 1, wanted or bool(said))
