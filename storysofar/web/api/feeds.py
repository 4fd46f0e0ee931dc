"""The API for a story's feeds. The server fetches them, so it is for administrators."""

import time
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Query, Response

from storysofar.consumers.feeds.settings import POLL_SECONDS
from storysofar.web.api.articles import receipt
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.request_bodies import RequestBody, json_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context

router = APIRouter(prefix="/stories/{story}/feeds", tags=["Stories"], dependencies=[ADMINS])


class NewFeed(RequestBody, frozen=True):
    url: str
    every: float = POLL_SECONDS


@router.post("", status_code=HTTPStatus.CREATED)
def add_feed(story: str, new: Annotated[NewFeed, json_body(NewFeed)], context: Context) -> Response:
    """Poll the feed at `url` now, and then `every` so many seconds, creating the story if need be.

    The answer has the counts of the first poll. If that poll fails, the feed is not kept. It may
    not lead to a private address. To resume a paused feed, give its address as it is listed.
    """
    started = time.monotonic()
    report = context.stories.add_feed(
        story, new.url, every=new.every, trusted=False, private_networks=context.private_networks
    )
    context.monitor.ingested([report], time.monotonic() - started)
    return private_json(receipt(report, report.to_dict()), HTTPStatus.CREATED)


@router.delete("", status_code=HTTPStatus.NO_CONTENT)
def remove_feed(
    story: str,
    context: Context,
    url: Annotated[str, Query(description="The feed, as it is listed.")],
) -> None:
    """Stop polling the feed. Its articles stay."""
    context.stories.remove_feed(story, url)
