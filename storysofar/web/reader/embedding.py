"""The HTML that puts a story in another site's page, and the oEmbed route that gives it out."""

from html import escape
from http import HTTPStatus
from typing import Annotated
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse

from storysofar.consumers.stories.story_management import settings_of
from storysofar.formats.display_text import headline
from storysofar.web.shared.rendering import site_url
from storysofar.web.shared.responses import PUBLIC
from storysofar.web.shared.server_context import Context
from storysofar.web.shared.view_parameters import PARAMETERS

# In pixels, until the script has fitted the frame to its content.
WIDTH, HEIGHT, COMPACT_HEIGHT = 700, 800, 360

# If the server is down as the page loads, the script that would reload the frame is missing too.
_LOAD_AGAIN = (
    "setTimeout(()=>this.replaceWith(Object.assign(document.createElement('script'),"
    "{src:this.src,onerror:this.onerror})),3000)"
)
_KEPT_PARAMETERS = {*PARAMETERS.values(), "day", "theme", "compact"}

router = APIRouter(tags=["Pages"])


def snippet(page: str, script: str, title: str, height: int, width: str = "100%") -> str:
    style = f"width:{width};max-width:100%;height:{height}px;border:0"
    return (
        f'<iframe src="{escape(page)}" title="{escape(title)}" style="{style}"></iframe>\n'
        f'<script src="{escape(script)}" async onerror="{_LOAD_AGAIN}"></script>'
    )


@router.get("/oembed")
async def oembed(
    request: Request,
    context: Context,
    url: Annotated[str, Query(description="The address of a story's page.")],
    maxwidth: Annotated[int | None, Query(ge=1, description="In pixels.")] = None,
    maxheight: Annotated[int | None, Query(ge=1, description="In pixels.")] = None,
    format: Annotated[str, Query(description="Only `json`.")] = "json",
) -> Response:
    """oEmbed, by which a publishing system turns a pasted link into the story's embed."""
    if format != "json":
        raise HTTPException(HTTPStatus.NOT_IMPLEMENTED, "the only format is json")
    site = await context.public_cache.site()
    base = site_url(request, site)
    address, _, query = url.partition("#")[0].partition("?")
    if not base or not address.startswith(prefix := f"{base}/stories/"):
        raise HTTPException(HTTPStatus.NOT_FOUND, "that is not the address of a story here")
    head = await context.public_cache.head(unquote(address.removeprefix(prefix)))
    kept = {name: value for name, value in parse_qsl(query) if name in _KEPT_PARAMETERS}
    if (maxheight or HEIGHT) < HEIGHT:
        kept["compact"] = "1"
    page = f"{prefix}{quote(head.story, safe='')}?{urlencode(kept)}".removesuffix("?")
    height = min(COMPACT_HEIGHT if "compact" in kept else HEIGHT, maxheight or HEIGHT)
    title = settings_of(head).title or headline(head.story)
    width = f"{maxwidth}px" if maxwidth else "100%"
    embed = {
        "version": "1.0",
        "type": "rich",
        "title": title,
        "provider_name": site.name or urlsplit(base).hostname,
        "provider_url": f"{base}/front",
        "html": snippet(page, f"{base}/static/embed.js", title, height, width),
        "width": maxwidth or WIDTH,
        "height": height,
    }
    return JSONResponse(embed, headers=PUBLIC)
