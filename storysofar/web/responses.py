"""Rendering pages, and the headers that make responses cacheable and inert."""

import hashlib
from http import HTTPStatus

from fastapi import Request, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from storysofar.formats import wording

# A CDN may hold a public response this long, so retracted text outlives its retraction no longer.
PUBLIC = {"Cache-Control": "public, max-age=0, s-maxage=2"}
PRIVATE = {"Cache-Control": "private, no-store"}
CORS = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "ETag"}

_POLICY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'"

_templates = Environment(
    loader=PackageLoader("storysofar.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {
    "counted": wording.counted,
    "day_name": wording.day_name,
    "days_meant": wording.days_meant,
    "headline": wording.headline,
    "safe_url": wording.safe_url,
    "time_of": wording.time_of,
    "duration": wording.duration,
}


def render(request: Request, template: str, **values: object) -> str:
    """Links are relative to `root`, so pages work under any prefix that a proxy adds."""
    path = request.scope["raw_path"].decode("latin-1")
    root = "../" * (path.count("/") - 1) or "./"
    return _templates.get_template(template).render(root=root, **values)


def page(
    request: Request, template: str, status: int = HTTPStatus.OK, **values: object
) -> Response:
    return Response(render(request, template, **values), status, private_page(), "text/html")


def private_page() -> dict[str, str]:
    return PRIVATE | {"Content-Security-Policy": f"{_POLICY}; frame-ancestors 'none'"}


def public_page() -> dict[str, str]:
    return PUBLIC | CORS | {"Content-Security-Policy": _POLICY}


def tagged(request: Request, body: str, media_type: str, headers: dict[str, str]) -> Response:
    """A response with an ETag, or 304 if the client has it already."""
    tag = f'"{digest(body)}"'
    headers = headers | {"ETag": tag, "X-Content-Type-Options": "nosniff"}
    if tag in request.headers.get("if-none-match", ""):
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    return Response(body, headers=headers, media_type=media_type)


def digest(content: object) -> str:
    return hashlib.blake2b(str(content).encode(), digest_size=10).hexdigest()


_templates.filters["digest"] = digest
