"""Rendering pages, and the headers that make responses cacheable and inert."""

import hashlib
import json
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote, urlencode

import msgspec
from fastapi import Request, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from storysofar.formats import display_text
from storysofar.formats.exports import labels

# Only what anyone may read is open to other origins.
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag"}
# A CDN may hold a public response this long, so retracted text outlives its retraction no longer.
PUBLIC = CORS | {"Cache-Control": "public, max-age=0, s-maxage=2"}
PRIVATE = {"Cache-Control": "private, no-store"}
# A view is cut for the public and ranked afresh for insiders, so a CDN must tell them apart.
BY_READER = {"Vary": "Authorization, Cookie"}

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'"

_templates = Environment(
    loader=PackageLoader("storysofar.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "counted": display_text.counted,
    "day_name": display_text.day_name,
    "day_of": display_text.day_of,
    "days_meant": display_text.days_meant,
    "headline": display_text.headline,
    "is_turning_point": labels.is_turning_point,
    "json": lambda value: msgspec.json.encode(value).decode(),
    "pretty": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    "time_of": display_text.time_of,
    "key_points": labels.key_points,
    "outlet": display_text.outlet,
    "when": display_text.when,
    "safe_url": display_text.safe_url,
    "duration": display_text.duration,
}


def render(request: Request, template: str, **values: object) -> str:
    theme = theme_of(request)

    def link(**parameters: object) -> str:
        """To this page with these parameters, in the same theme."""
        return "?" + urlencode({k: v for k, v in (parameters | {"theme": theme}).items() if v})

    shared: dict[str, object] = {"root": root_of(request), "theme": theme, "link": link}
    # Only a route that needs a role sets this, so no public page depends on it.
    shared["user"] = getattr(request.state, "user", None)
    return _templates.get_template(template).render(shared | values)


def root_of(request: Request) -> str:
    """Links are relative to this, so pages work under any prefix that a proxy adds."""
    path: bytes = request.scope["raw_path"]
    return "../" * (path.count(b"/") - 1) or "./"


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def theme_of(request: Request) -> str | None:
    theme = request.query_params.get("theme")
    return theme if theme in ("light", "dark") else None


def page(
    request: Request, template: str, status: int = HTTPStatus.OK, **values: object
) -> Response:
    return Response(render(request, template, **values), status, private_page(), "text/html")


def private_json(value: object, status: int = HTTPStatus.OK) -> Response:
    return Response(msgspec.json.encode(value), status, PRIVATE, "application/json")


def private_page() -> dict[str, str]:
    return PRIVATE | {"Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'"}


def framable_page() -> dict[str, str]:
    return {"Content-Security-Policy": _POLICY}


def attachment(name: str) -> dict[str, str]:
    """Makes a browser save the response under this name (RFC 6266)."""
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


@dataclass(frozen=True, slots=True)
class Body:
    content: bytes
    tag: str

    @classmethod
    def of(cls, text: str) -> "Body":
        return cls(text.encode(), f'"{digest(text)}"')


def tagged(request: Request, body: Body, media_type: str, headers: dict[str, str]) -> Response:
    """A response with an ETag, or 304 if the client has it already."""
    headers = headers | {"ETag": body.tag, "X-Content-Type-Options": "nosniff"}
    if body.tag in request.headers.get("if-none-match", ""):
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    return Response(body.content, headers=headers, media_type=media_type)


def digest(content: object) -> str:
    return hashlib.blake2b(str(content).encode(), digest_size=10).hexdigest()


_templates.filters["digest"] = digest
