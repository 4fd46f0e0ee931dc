"""Routes for the archive: searching it, and following a search."""

from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar import api
from storysofar.consumers.newswire.search import nothing_found
from storysofar.engine.domain.errors import InvalidSetting, Unavailable
from storysofar.engine.queries.hints import hint_for
from storysofar.formats.exports import export_named
from storysofar.web.access import ADMINS, EDITORS
from storysofar.web.bodies import documented, read_json
from storysofar.web.responses import PRIVATE, page, private_json, wants_page
from storysofar.web.site import TheSite
from storysofar.web.views import TheView

# One request may not ask for minutes of work.
MAX_LIMIT = 5_000

router = APIRouter(tags=["Newswire"])


class Following(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    query: str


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
    JSON has a `hint` if the query may not mean what it seems to. If nothing matches, `covers`
    gives the archive's first and last day.
    """
    if not site.archive:
        raise HTTPException(HTTPStatus.NOT_FOUND, "this server has no archive; give it --archive")
    limit = min(limit, MAX_LIMIT)
    if not format and wants_page(request):
        shown: dict[str, object] = {"q": q, "view": view, "found": None, "problem": ""}
        try:
            if q.strip():
                found = api.search(q, site.archive, limit=limit, **view)
                shown |= {"found": found, "nothing": nothing_found(found.covers)}
        except InvalidSetting as error:  # Shown beside the box, so that the query can be mended.
            return page(
                request, "search.html", HTTPStatus.BAD_REQUEST, **shown | {"problem": error}
            )
        return page(request, "search.html", HTTPStatus.OK, **shown)

    export, found = export_named(format or "json"), api.search(q, site.archive, limit=limit, **view)
    counts = {"X-Matched": str(found.matched), "X-Capped": str(found.capped).lower()}
    if format in ("", "json"):
        facts = {"matched": found.matched, "capped": found.capped}
        notes = {name: v for name, v in (("hint", found.hint), ("covers", found.covers)) if v}
        response = private_json(found.timeline.to_dict() | facts | notes)
    else:
        response = Response(export.write(found.timeline), media_type=export.media_type)
    response.headers.update(PRIVATE | counts)
    return response


@router.post("/stories/{story}/follow", dependencies=[ADMINS], openapi_extra=documented(Following))
async def follow(story: str, request: Request, site: TheSite, view: TheView) -> Response:
    """Give the story the query in `{"query": …}`, fill it from the archive, and keep it current.

    Articles that only an earlier query matched leave the story. Settings that are not given stay;
    `from=open` and `to=open` remove a window. The answer is the timeline, with any `hint`.
    """

    def unless_stopping(*_: int) -> None:
        if site.stop.is_set():
            raise Unavailable("the server is stopping")

    query = (await read_json(request, Following)).query
    timeline = await run_in_threadpool(
        site.stories.follow, story, query, archive=site.archive, progress=unless_stopping, **view
    )
    return private_json(timeline.to_dict() | ({"hint": hint} if (hint := hint_for(query)) else {}))
