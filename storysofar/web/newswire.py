"""Routes for a whole newswire: routing by query, searching the archive, and following a search."""

import time
from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from storysofar import api
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats import inputs
from storysofar.formats.exports import export_named
from storysofar.formats.limits import MAX_ARTICLES_BODY
from storysofar.web.access import ADMINS, EDITORS, SENDERS
from storysofar.web.bodies import read_json, receive_body
from storysofar.web.responses import PRIVATE, page
from storysofar.web.site import Site, TheSite
from storysofar.web.timelines import ARTICLES_BODY, receipt
from storysofar.web.views import TheView

# One request may not ask for minutes of work.
MAX_LIMIT = 5_000

router = APIRouter(tags=["Newswire"])


class Following(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    query: str


@router.post("/articles", dependencies=[SENDERS], openapi_extra=ARTICLES_BODY)
async def route_articles(request: Request, site: TheSite) -> Response:
    """Add each article to every story whose query it matches. The rest count as `unmatched`."""
    return await run_in_threadpool(_route, site, await receive_body(request, MAX_ARTICLES_BODY))


def _route(site: Site, body: bytes) -> Response:
    started = time.monotonic()
    routed = site.stories.route(inputs.read_body(body), archive=site.archive)
    site.monitor.metrics.unmatched.inc(routed.unmatched)
    site.monitor.ingested(routed.reports(), time.monotonic() - started)
    return receipt(routed.records, routed.to_dict())


@router.get("/search", dependencies=[EDITORS])
def search(
    request: Request,
    site: TheSite,
    view: TheView,
    q: Annotated[str, Query(description="The query.")] = "",
    limit: Annotated[int, Query(description="Use this many, the best.")] = api.DEFAULT_LIMIT,
    format: Annotated[str, Query(description="An export; for a browser, a page.")] = "",
) -> Response:
    """A timeline of the archived articles that match.

    JSON also has `matched` and `capped`; every format has them as `X-Matched` and `X-Capped`.
    """
    if not site.archive:
        raise HTTPException(HTTPStatus.NOT_FOUND, "this server has no archive; give it --archive")
    limit = min(limit, MAX_LIMIT)
    if not format and "text/html" in request.headers.get("accept", ""):
        try:
            found = api.search(q, site.archive, limit=limit, **view)
        except InvalidSetting as error:  # Shown beside the box, so that the query can be mended.
            return page(
                request,
                "search.html",
                HTTPStatus.BAD_REQUEST,
                q=q,
                view=view,
                found=None,
                error=error,
            )
        return page(request, "search.html", q=q, view=view, found=found)

    export, found = export_named(format or "json"), api.search(q, site.archive, limit=limit, **view)
    headers = PRIVATE | {"X-Matched": str(found.matched), "X-Capped": str(found.capped).lower()}
    if format in ("", "json"):
        facts = {"matched": found.matched, "capped": found.capped}
        return JSONResponse(found.timeline.to_dict() | facts, headers=headers)
    return Response(export.write(found.timeline), headers=headers, media_type=export.media_type)


@router.post("/stories/{story}/follow", dependencies=[ADMINS])
async def follow(story: str, request: Request, site: TheSite, view: TheView) -> Response:
    """Give the story the query in `{"query": …}`, fill it from the archive, and keep it current."""
    query = (await read_json(request, Following)).query
    timeline = await run_in_threadpool(
        site.stories.follow, story, query, archive=site.archive, **view
    )
    return JSONResponse(timeline.to_dict())
