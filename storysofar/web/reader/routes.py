"""The route of a story's public page."""

from http import HTTPStatus

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.consumers.stories.story_management import settings_of
from storysofar.state.store_protocol import StoryHead
from storysofar.web.reader.story_page import (
    DayParameter,
    PageParameter,
    PageRequest,
    page_values,
    parse_page_request,
)
from storysofar.web.shared.access_rules import IsEditor
from storysofar.web.shared.rendering import render, root_of, theme_of
from storysofar.web.shared.responses import (
    FRAMABLE_PAGE,
    PRIVATE,
    PUBLIC,
    VARY_BY_CALLER,
    BodyWithEtag,
    etag_response,
)
from storysofar.web.shared.server_context import Context
from storysofar.web.shared.view_parameters import View

router = APIRouter(tags=["Pages"], default_response_class=Response)


@router.get("/stories/{story}")
async def story_page(
    story: str,
    request: Request,
    context: Context,
    is_editor: IsEditor,
    view: View,
    day: DayParameter = "",
    page: PageParameter = "",
) -> Response:
    """The story's live page, which any site may embed. `theme` may be `light` or `dark`."""
    head = await context.public_cache.head(story)
    requested = parse_page_request(view, day, page, settings_of(head))

    def make(head: StoryHead) -> str:
        values = page_values(context.published, head, requested, is_editor=is_editor)
        return render(request, requested.template, editing=False, **values)

    if is_editor:
        body, headers = BodyWithEtag.of(await run_in_threadpool(make, head)), PRIVATE
    else:
        name = root_of(request), theme_of(request), repr(requested)
        body = await context.public_cache.get(head, name, make, is_usual=requested == PageRequest())
        # With no view, an editor's page differs only by its links, so a CDN may give them this one.
        headers = PUBLIC | VARY_BY_CALLER if view else PUBLIC
    headers = headers | FRAMABLE_PAGE
    if requested.problem:
        return Response(body.content, HTTPStatus.BAD_REQUEST, headers, "text/html")
    return etag_response(request, body, "text/html", headers)
