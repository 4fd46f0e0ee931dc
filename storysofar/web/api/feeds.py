"""The API for a story's feeds and the wire's. The server fetches them, so it is for admins."""

import time
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from storysofar.consumers.feeds.settings import POLL_SECONDS
from storysofar.formats.input_limits import MAX_OPML
from storysofar.web.api.articles import receipt
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.request_bodies import RequestBody, json_body, receive_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context, ServerContext

router = APIRouter(tags=["Stories"], dependencies=[ADMINS])


class NewFeed(RequestBody, frozen=True):
    url: str
    every: float = POLL_SECONDS


@router.post("/stories/{story}/feeds", status_code=HTTPStatus.CREATED)
def add_feed(story: str, new: Annotated[NewFeed, json_body(NewFeed)], context: Context) -> Response:
    """Poll the feed at `url` now, and then `every` so many seconds, creating the story if need be.

    The answer has the counts of the first poll. If that poll fails, the feed is not kept. It may
    not lead to a private address. To resume a paused feed, give its address as it is listed.
    """
    return _added(story, new, context)


@router.delete("/stories/{story}/feeds", status_code=HTTPStatus.NO_CONTENT)
def remove_feed(
    story: str,
    context: Context,
    url: Annotated[str, Query(description="The feed, as it is listed.")],
) -> None:
    """Stop polling the feed. Its articles stay."""
    context.stories.remove_feed(story, url)


@router.get("/feeds")
def list_wire_feeds(context: Context) -> Response:
    """The addresses of the feeds that go to the wire, less any secret."""
    return private_json(context.stories.wire_feeds())


@router.post("/feeds", status_code=HTTPStatus.CREATED)
def add_wire_feed(new: Annotated[NewFeed, json_body(NewFeed)], context: Context) -> Response:
    """As for a story's feed, but its articles go to the wire, and so to queries and discovery."""
    return _added(None, new, context)


async def _receive_opml(request: Request) -> bytes:
    return await receive_body(request, MAX_OPML)


@router.post("/feeds/opml", openapi_extra={"requestBody": {"content": {"text/x-opml": {}}}})
def import_opml(opml: Annotated[bytes, Depends(_receive_opml)], context: Context) -> Response:
    """Add each feed in an OPML file to the wire. One whose first poll fails has an `error`."""
    networks, archive = context.private_networks, context.archive
    return private_json(
        context.stories.import_opml(opml, trusted=False, private_networks=networks, archive=archive)
    )


@router.delete("/feeds", status_code=HTTPStatus.NO_CONTENT)
def remove_wire_feed(
    context: Context, url: Annotated[str, Query(description="The feed, as it is listed.")]
) -> None:
    """Stop polling one of the wire's feeds. Its articles stay."""
    context.stories.remove_feed(None, url)


def _added(story: str | None, new: NewFeed, context: ServerContext) -> Response:
    started = time.monotonic()
    report = context.stories.add_feed(
        story,
        new.url,
        every=new.every,
        trusted=False,
        private_networks=context.private_networks,
        archive=context.archive,
    )
    context.monitor.ingested([report], time.monotonic() - started)
    return private_json(receipt(report, report.to_dict()), HTTPStatus.CREATED)
