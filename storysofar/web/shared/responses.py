"""Responses, and their headers for caching, cross-origin reading and content security."""

import hashlib
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote

import msgspec
from fastapi import Request, Response

# Only what anyone may read is open to other origins.
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag"}
# A CDN may hold a public response this long, so retracted text outlives its retraction no longer.
PUBLIC = CORS | {"Cache-Control": "public, max-age=0, s-maxage=2"}
PRIVATE = {"Cache-Control": "private, no-store"}
# A view is cut for the public and ranked afresh for editors, so a CDN must tell them apart.
VARY_BY_CALLER = {"Vary": "Authorization, Cookie"}

_POLICY = (
    "default-src 'self'; img-src 'self' data:; font-src data:; base-uri 'none'; form-action 'self'"
)
PRIVATE_PAGE = PRIVATE | {"Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'"}
FRAMABLE_PAGE = {"Content-Security-Policy": _POLICY}


def private_json(value: object, status: int = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(value), status, PRIVATE, "application/json")


def attachment(name: str) -> dict[str, str]:
    """The header that makes a browser save the response under this name (RFC 6266)."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


@dataclass(frozen=True, slots=True)
class BodyWithEtag:
    """A response's body with its ETag."""

    content: bytes
    etag: str

    @classmethod
    def of(cls, text: str) -> "BodyWithEtag":
        return cls(text.encode(), f'"{digest(text)}"')


def etag_response(
    request: Request, body: BodyWithEtag, media_type: str, headers: dict[str, str]
) -> Response:
    """A response with an ETag, or 304 if the client has it already."""
    headers = headers | {"ETag": body.etag, "X-Content-Type-Options": "nosniff"}
    if body.etag in request.headers.get("if-none-match", ""):
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    return Response(body.content, headers=headers, media_type=media_type)


def digest(content: object) -> str:
    return hashlib.blake2b(str(content).encode(), digest_size=10).hexdigest()
