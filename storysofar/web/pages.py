"""A story's page, for readers and for editors."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from storysofar.consumers.steps.stories import existing, settings_of
from storysofar.state.store import Head
from storysofar.web import access
from storysofar.web.editions import DeskView
from storysofar.web.responses import (
    BY_READER,
    PRIVATE,
    private_page,
    public_page,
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
def story_page(
    story: str,
    request: Request,
    site: TheSite,
    insider: access.Insider,
    view: TheView,
    day: _DayAndPage,
) -> Response:
    """The story's live page, which any site may embed. `theme` may be `light` or `dark`."""
    head = existing(site.store, story)
    asked = read_address(view, *day, settings_of(head))
    make = partial(_story_page, request, site, head, asked, insider=insider)
    if asked.view and insider:
        return tagged(request, make(), "text/html", public_page() | PRIVATE)
    name = root_of(request), theme_of(request), repr(asked), insider
    html = site.editions.pages.get(head, name, make)
    # An insider's copy differs only by its links, so a CDN may give insiders the public's.
    headers = public_page() | (PRIVATE if insider and site.guarded else BY_READER if view else {})
    if asked.problem:
        return Response(html, HTTPStatus.BAD_REQUEST, headers, "text/html")
    return tagged(request, html, "text/html", headers)


@router.get("/stories/{story}/edit", dependencies=[access.EDITORS])
def edit_page(
    story: str, request: Request, site: TheSite, view: TheView, day: _DayAndPage
) -> Response:
    """The same page, with an editor's tools."""
    head = existing(site.store, story)
    asked = read_address(view, *day, settings_of(head))
    html = _story_page(request, site, head, asked, site.editions.desk(head), insider=True)
    return tagged(request, html, "text/html", private_page())


def _story_page(
    request: Request,
    site: Site,
    head: Head,
    asked: Asked,
    desk: DeskView | None = None,
    *,
    insider: bool,
) -> str:
    values = contents(site.editions, head, asked, insider=insider)
    return render(request, "day.html" if asked.day else "story.html", desk=desk, **values)
