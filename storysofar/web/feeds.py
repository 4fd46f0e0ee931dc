"""The API for a story's feeds. The server fetches them, so it is for administrators."""

import time
from functools import partial
from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.consumers.feeds.settings import POLL_SECONDS
from storysofar.web.access import ADMINS
from storysofar.web.bodies import documented, read_json
from storysofar.web.intake import receipt_of
from storysofar.web.responses import private_json
from storysofar.web.site import TheSite

router = APIRouter(prefix="/stories/{story}/feeds", tags=["Stories"], dependencies=[ADMINS])


class NewFeed(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    url: str
    every: float = POLL_SECONDS


@router.post("", status_code=HTTPStatus.CREATED, openapi_extra=documented(NewFeed))
async def add_feed(story: str, request: Request, site: TheSite) -> Response:
    """Poll the feed at `url` now, and then `every` so many seconds, creating the story if need be.

    The answer has the counts of the first poll. If that poll fails, the feed is not kept. It may
    not lead to a private address. To resume a paused feed, give its address as it is listed.
    """
    new = await read_json(request, NewFeed)
    started = time.monotonic()
    add = partial(site.stories.add_feed, trusted=False, private_networks=site.private_networks)
    report = await run_in_threadpool(add, story, new.url, every=new.every)
    site.monitor.ingested([report], time.monotonic() - started)
    return private_json(receipt_of(report, report.to_dict()), HTTPStatus.CREATED)


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def remove_feed(
    story: str, site: TheSite, url: Annotated[str, Query(description="The feed, as it is listed.")]
) -> None:
    """Stop polling the feed. Its articles stay."""
    site.stories.remove_feed(story, url)
