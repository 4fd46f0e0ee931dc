"""The public front page, which lists the stories that were chosen for it."""

from http import HTTPStatus

from fastapi import APIRouter, HTTPException, Request, Response

from storysofar.consumers.stories.story_management import last_revision, settings_of
from storysofar.engine.domain.timeline_types import Timeline, moment_of
from storysofar.state.store_protocol import Store, StoryHead
from storysofar.web.shared.access_rules import OptionalCaller
from storysofar.web.shared.rendering import render, site_url, wants_page
from storysofar.web.shared.responses import FRAMABLE_PAGE, PUBLIC, BodyWithEtag, etag_response
from storysofar.web.shared.server_context import Context

MAX_STORIES = 50

router = APIRouter(tags=["Pages"], default_response_class=Response)


@router.get("/front")
async def front_page(request: Request, context: Context) -> Response:
    """The stories that are `featured`: open ones first, and then by their latest news."""
    site = await context.public_cache.site()

    def make(store: Store) -> str:
        heads = sorted(featured(store), key=lambda head: (head.is_closed, -(head.news_at or 0)))
        rows = [(head, last_revision(store, head)) for head in heads[:MAX_STORIES]]
        rows.sort(key=lambda row: (row[0].is_closed, -_latest_moment(row[1])))
        template = "reader/templates/front.html"
        return render(request, template, rows=rows, site=site, site_url=site_url(request, site))

    body = BodyWithEtag.of(await context.public_cache.look_up(make))
    return etag_response(request, body, "text/html", PUBLIC | FRAMABLE_PAGE)


async def send_readers_to_front(request: Request, context: Context, caller: OptionalCaller) -> None:
    """At the site's root, someone who is not signed in gets the front page, if it has a story."""
    if caller or not wants_page(request):
        return
    stories = await context.public_cache.look_up(featured)
    if stories:
        raise HTTPException(HTTPStatus.SEE_OTHER, "see the front page", {"Location": "./front"})


def featured(store: Store) -> list[StoryHead]:
    return [head for head in store.heads() if head.is_listed and settings_of(head).featured]


def _latest_moment(timeline: Timeline) -> float:
    return max(map(moment_of, (*timeline.latest.sentences, *timeline.key_points)), default=0)
