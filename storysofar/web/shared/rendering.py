"""Rendering the pages' templates."""

import json
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlencode

import msgspec
from fastapi import Request, Response
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from storysofar.formats import display_text
from storysofar.formats.exports import labels
from storysofar.state.site_types import Site
from storysofar.web.shared.responses import PRIVATE_PAGE, digest

# A template is named by its path from here, such as `reader/templates/story.html`.
WEB_FOLDER = Path(__file__).parents[1]

_templates = Environment(
    loader=FileSystemLoader(WEB_FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# Only the desk gives one, to say which reader graded a line.
_templates.globals["graded_by"] = None
# Only a stored story has any.
_templates.globals["corrections"] = None
# Only the public pages are given the site, so that its stylesheet cannot break the staff's.
_templates.globals["site"] = None
_templates.filters |= {
    "counted": display_text.counted,
    "day_name": display_text.day_name,
    "day_of": display_text.day_of,
    "days_meant": display_text.days_meant,
    "digest": digest,
    "headline": display_text.headline,
    "is_turning_point": labels.is_turning_point,
    "json": lambda value: msgspec.json.encode(value).decode(),
    "pretty": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
    "stamp": display_text.stamp,
    "story_title": labels.title,
    "words_of": display_text.words_of,
    "time_of": display_text.time_of,
    "outlet": display_text.outlet,
    "when": display_text.when,
    "safe_url": display_text.safe_url,
    "duration": display_text.duration,
}


def render(request: Request, template: str, **values: object) -> str:
    theme = theme_of(request)

    def link(**parameters: object) -> str:
        """A link to this page with these parameters, in the same theme."""
        return "?" + urlencode({k: v for k, v in (parameters | {"theme": theme}).items() if v})

    shared: dict[str, object] = {"root": root_of(request), "theme": theme, "link": link}
    # Only a route that needs a role sets this, so no public page depends on it.
    shared["user"] = getattr(request.state, "user", None)
    return _templates.get_template(template).render(shared | values)


def root_of(request: Request) -> str:
    """The relative path to the site's root, so that links work under any prefix of a proxy's."""
    path: bytes = request.scope["raw_path"]
    return "../" * (path.count(b"/") - 1) or "./"


def site_url(request: Request, site: Site) -> str:
    """The site's absolute address. It is empty if none is set and a proxy may have changed it."""
    is_proxied = any(name.startswith(("x-forwarded-", "forwarded")) for name in request.headers)
    return site.url or ("" if is_proxied else str(request.base_url).rstrip("/"))


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def theme_of(request: Request) -> str | None:
    theme = request.query_params.get("theme")
    return theme if theme in ("light", "dark") else None


def private_page(
    request: Request, template: str, status: int = HTTPStatus.OK, **values: object
) -> Response:
    return Response(render(request, template, **values), status, PRIVATE_PAGE, "text/html")
