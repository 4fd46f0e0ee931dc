"""Searching the archive, as a page or for a program, and making a search into a live story."""

from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response

from storysofar import api
from storysofar.consumers.llm.settings import LlmRequest
from storysofar.consumers.newswire.archive_search import SearchResult, nothing_found
from storysofar.engine.domain.errors import InvalidSetting, Unavailable
from storysofar.engine.domain.settings import ViewOptions
from storysofar.engine.queries.query_warnings import hint_for
from storysofar.formats.exports import export_named
from storysofar.web.shared.access_rules import ADMINS, EDITORS
from storysofar.web.shared.rendering import private_page, wants_page
from storysofar.web.shared.request_bodies import json_field
from storysofar.web.shared.responses import PRIVATE, private_json
from storysofar.web.shared.server_context import Context
from storysofar.web.shared.view_parameters import View

# One request may not ask for minutes of work.
MAX_LIMIT = 5_000
# After this many seconds a search asks the language model no more, and shows what it has.
LLM_PATIENCE = 15

router = APIRouter(tags=["Newswire"])


@router.get("/search", dependencies=[EDITORS])
def search(
    request: Request,
    context: Context,
    view: View,
    q: Annotated[str, Query(description="The query.")] = "",
    limit: Annotated[int, Query(description="Use this many, the best.")] = api.DEFAULT_LIMIT,
    format: Annotated[str, Query(description="An export; for a browser, a page.")] = "",
) -> Response:
    """A timeline of the archived articles that match.

    JSON also has `matched` and `capped`; every format has them as `X-Matched` and `X-Capped`.
    JSON has a `hint` if the query may not mean what it seems to. If nothing matches, `covers`
    gives the archive's first and last day. An `llm_note` says that the language model did not
    read every line, and why.
    """
    if not context.archive:
        raise HTTPException(HTTPStatus.NOT_FOUND, "this server has no archive; give it --archive")
    limit = min(limit, MAX_LIMIT)
    asking = LlmRequest(
        context.llm, usage=context.store.llm_usage, patience=LLM_PATIENCE, stop=context.stop
    )
    find = partial(api.search, q, context.archive, limit=limit, asking=asking, **view)
    if not format and wants_page(request):
        return _search_page(request, q, find, view)

    export = export_named(format or "json")
    found = find()
    counts = {"X-Matched": str(found.matched), "X-Capped": str(found.capped).lower()}
    if format in ("", "json"):
        facts = {"matched": found.matched, "capped": found.capped}
        given = {"hint": found.hint, "covers": found.covers, "llm_note": found.llm_note}
        notes = {name: value for name, value in given.items() if value}
        response = private_json(found.timeline.to_dict() | facts | notes)
    else:
        response = Response(export.write(found.timeline), media_type=export.media_type)
    response.headers.update(PRIVATE | counts)
    return response


def _search_page(
    request: Request, q: str, find: Callable[[], SearchResult], view: ViewOptions
) -> Response:
    page = partial(
        private_page, request, "admin/templates/search.html", q=q, view=view, hint=hint_for(q)
    )
    if not q.strip():
        is_blank = "q" in request.query_params
        return page(found=None, problem="Type some words to search for." if is_blank else "")
    try:
        found = find()
    except InvalidSetting as error:  # Shown beside the box, so that the query can be mended.
        return page(HTTPStatus.BAD_REQUEST, found=None, problem=error)
    return page(found=found, nothing=nothing_found(found.covers), problem="")


@router.post("/stories/{story}/follow", dependencies=[ADMINS])
def follow(
    story: str, query: Annotated[str, json_field("query")], context: Context, view: View
) -> Response:
    """Give the story the query in `{"query": …}`, fill it from the archive, and keep it current.

    Articles that only an earlier query matched leave the story. Settings that are not given stay;
    `from=open` and `to=open` remove a window. The answer is the timeline, with any `hint`.
    """

    def unless_stopping(*_: int) -> None:
        if context.stop.is_set():
            raise Unavailable("the server is stopping")

    timeline = context.stories.follow(
        story, query, archive=context.archive, progress=unless_stopping, **view
    )
    hint = hint_for(query)
    return private_json(timeline.to_dict() | ({"hint": hint} if hint else {}))
