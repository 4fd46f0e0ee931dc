"""The route of a story's public page."""

from dataclasses import replace
from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.consumers.stories.story_management import settings_of
from storysofar.state.store_protocol import StoryHead
from storysofar.web.reader.story_page import (
    DayParameter,
    PageParameter,
    PageRequest,
    linked_data,
    page_values,
    parse_page_request,
)
from storysofar.web.shared.access_rules import IsEditor
from storysofar.web.shared.rendering import render, root_of, site_url, theme_of
from storysofar.web.shared.responses import (
    FRAMABLE_PAGE,
    PRIVATE,
    PUBLIC,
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
    compact: Annotated[bool, Query(description="Three key points, for a small frame.")] = False,
) -> Response:
    """The story's live page, which any site may embed. `theme` may be `light` or `dark`."""
    site = await context.public_cache.site()
    head, base = await context.public_cache.head(story), site_url(request, site)
    requested = replace(parse_page_request(view, day, page, settings_of(head)), compact=compact)

    def make(head: StoryHead) -> str:
        values = page_values(context.published, head, requested)
        values |= {"site": site, "site_url": base, "editing": False, "is_editor": is_editor}
        address = base and f"{base}/{values['path']}"
        values["linked_data"] = partial(linked_data, values["timeline"], site, address)
        return render(request, requested.template, **values)

    if is_editor:  # An editor's page differs only by its links, so a CDN may give them the other.
        body, headers = BodyWithEtag.of(await run_in_threadpool(make, head)), PRIVATE
    else:
        name = root_of(request), theme_of(request), repr(requested), site, base
        is_usual = replace(requested, compact=False) == PageRequest()
        body, headers = await context.public_cache.get(head, name, make, is_usual=is_usual), PUBLIC
    headers = headers | FRAMABLE_PAGE
    if requested.problem:
        return Response(body.content, HTTPStatus.BAD_REQUEST, headers, "text/html")
    return etag_response(request, body, "text/html", headers)
