"""A story's page, for readers and for editors."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.consumers.stories.settings import existing, settings_of
from storysofar.state.store import StoryHead
from storysofar.web import access
from storysofar.web.editions import DeskView
from storysofar.web.responses import (
    BY_READER,
    PRIVATE,
    PUBLIC,
    Body,
    framable_page,
    private_page,
    render,
    root_of,
    tagged,
    theme_of,
)
from storysofar.web.site import Site, TheSite
from storysofar.web.story_page import Asked, contents, read_address
from storysofar.web.views import TheView

router = APIRouter(tags=["Pages"], default_response_class=Response)


async def _page_of(
    day: Annotated[str, Query(description="One day, with its log.")] = "",
    page: Annotated[str, Query(description="Which page of that log.")] = "",
) -> tuple[str, str]:
    return day, page


_DayAndPage = Annotated[tuple[str, str], Depends(_page_of)]


@router.get("/stories/{story}")
async def story_page(
    story: str,
    request: Request,
    site: TheSite,
    insider: access.Insider,
    view: TheView,
    day: _DayAndPage,
) -> Response:
    """The story's live page, which any site may embed. `theme` may be `light` or `dark`."""
    head = await site.public.head(story)
    asked = read_address(view, *day, settings_of(head))
    make = partial(_story_page, request, site, asked=asked, insider=insider)
    if insider:
        body, headers = Body.of(await run_in_threadpool(make, head)), PRIVATE
    else:
        name, is_usual = (root_of(request), theme_of(request), repr(asked)), asked == Asked()
        body = await site.public.get(head, name, make, is_usual=is_usual)
        # An insider's copy differs only by its links, so a CDN may give insiders the public's.
        headers = PUBLIC | BY_READER if view else PUBLIC
    headers = headers | framable_page()
    if asked.problem:
        return Response(body.content, HTTPStatus.BAD_REQUEST, headers, "text/html")
    return tagged(request, body, "text/html", headers)


@router.get("/stories/{story}/edit", dependencies=[access.EDITORS])
def edit_page(
    story: str, request: Request, site: TheSite, view: TheView, day: _DayAndPage
) -> Response:
    """The same page, with an editor's tools."""
    head = existing(site.store, story)
    asked = read_address(view, *day, settings_of(head))
    html = _story_page(request, site, head, asked, site.editions.desk(head), insider=True)
    return tagged(request, Body.of(html), "text/html", private_page())


def _story_page(
    request: Request,
    site: Site,
    head: StoryHead,
    asked: Asked,
    desk: DeskView | None = None,
    *,
    insider: bool,
) -> str:
    values = contents(site.editions, head, asked, insider=insider)
    return render(request, "day.html" if asked.day else "story.html", desk=desk, **values)
