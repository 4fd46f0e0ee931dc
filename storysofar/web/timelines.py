"""The API for reading: timelines, logs and events."""

from functools import partial
from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from sse_starlette import EventSourceResponse

from storysofar.consumers.stories.settings import last_revision
from storysofar.engine.domain.settings import required_day
from storysofar.engine.domain.timeline import DayLog, Timeline
from storysofar.formats.exports import EXPORTS, export, export_named
from storysofar.state.store import StoryHead
from storysofar.web.access import Anyone, Insider, demand
from storysofar.web.hub import BUFFERED_REVISIONS, event, revision_in
from storysofar.web.responses import BY_READER, CORS, PRIVATE, PUBLIC, Body, attachment, tagged
from storysofar.web.site import Site, TheSite
from storysofar.web.views import TheView

# Idle streams get a comment this often, so that proxies keep them open.
HEARTBEAT_SECONDS = 15
# A subscriber that accepts nothing for this long is dropped.
SEND_SECONDS = 30
RECONNECT_MS = 1_000

router = APIRouter(tags=["Timelines"])


Download = Annotated[bool, Query(description="Have a browser save it as a file.")]


@router.get("/stories/{story}/timeline")
async def get_timeline(
    story: str,
    request: Request,
    site: TheSite,
    caller: Anyone,
    insider: Insider,
    view: TheView,
    revision: Annotated[int | None, Query(description="An earlier revision.")] = None,
    proposed: Annotated[bool, Query(description="What the engine would publish.")] = False,
    format: Annotated[str, Query(description=f"One of {', '.join(EXPORTS)}.")] = "json",
    download: Download = False,
) -> Response:
    """The current revision, with an ETag. Earlier revisions and the proposed one are for editors.

    For the public, and under approval, a length or a window only narrows the current revision.
    """
    saved_as = story if download else None
    if revision is not None or proposed or (view and insider):
        request.state.user = demand(caller, "edit")
        show = partial(site.stories.show, story, revision=revision, proposed=proposed, **view)
        text = await run_in_threadpool(lambda: _written(show(), format, saved_as))
        return _exported(request, Body.of(text), format, PRIVATE, saved_as)

    def make(head: StoryHead) -> str:
        return _written(site.editions.timeline(head, view, insider=False), format, saved_as)

    name, head = ("timeline", repr(view), format, download), await site.public.head(story)
    body = await site.public.get(head, name, make, is_usual=not view)
    return _exported(request, body, format, PUBLIC | BY_READER if view else PUBLIC, saved_as)


@router.get("/stories/{story}/days/{day}")
async def get_day(
    story: str,
    day: str,
    request: Request,
    site: TheSite,
    offset: Annotated[int, Query(description="Pass over this many of the newest.")] = 0,
    limit: Annotated[int | None, Query(description="Give at most this many.")] = None,
    format: Annotated[str, Query(description="One of json, csv, markdown.")] = "json",
    download: Download = False,
) -> Response:
    """The day's log: every distinct development, newest first, with an ETag."""
    head, wanted = await site.public.head(story), required_day(day)
    saved_as = f"{story}-{wanted}" if download else None

    def make(head: StoryHead) -> str:
        return _written(site.editions.log(head, wanted).page(offset, limit), format, saved_as)

    name = "log", wanted, offset, limit, format, download
    body = await site.public.get(head, name, make, is_usual=False)
    return _exported(request, body, format, PUBLIC, saved_as)


def _written(result: Timeline | DayLog, format: str, saved_as: str | None) -> str:
    return (export_named(format).signature if saved_as else "") + export(result, format)


def _exported(
    request: Request, body: Body, format: str, headers: dict[str, str], saved_as: str | None
) -> Response:
    kind = export_named(format)
    if saved_as:
        headers = headers | attachment(f"{saved_as}.{kind.suffix}")
    return tagged(request, body, kind.media_type, headers)


@router.get("/stories/{story}/events")
async def get_events(
    story: str,
    site: TheSite,
    insider: Insider,
    last_event_id: Annotated[str, Header()] = "",
    brief: Annotated[bool, Query(description="Only say when to look again.")] = False,
) -> Response:
    """Server-sent events: the id is the revision, and the data the whole timeline.

    `Last-Event-ID` resumes. A client too far behind, or without the token, gets the current one.
    With `brief`, the data is only a number, which changes whenever the story has been ranked.
    """
    if site.hub.subscribers >= site.hub.capacity:
        message = f"this server has its limit of {site.hub.capacity:,} subscribers"
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "10"})
    head, retry = await site.public.head(story), b"retry: %d\n\n" % RECONNECT_MS
    if brief:
        stream = site.hub.rankings(head, retry)
    else:
        sent, missed = await _catch_up(site, head, last_event_id, insider)
        stream = site.hub.revisions(head, retry + missed, sent)
    return EventSourceResponse(
        stream,
        headers=({} if insider else CORS) | {"Cache-Control": "no-store, no-transform"},
        ping=HEARTBEAT_SECONDS,
        sep="\n",
        send_timeout=SEND_SECONDS,
    )


async def _catch_up(
    site: Site, head: StoryHead, last_event_id: str, insider: bool
) -> tuple[int, bytes]:
    """The number of the last revision that the subscriber will then have, and the events."""
    if last_event_id == str(head.revision) or not head.revision:
        return head.revision, b""
    # Earlier revisions may hold retracted text, so the public resumes at the current one.
    recent = range(max(head.revision - BUFFERED_REVISIONS, 0), head.revision)
    if insider and last_event_id in map(str, recent):
        missed = partial(site.store.revisions, head.story, int(last_event_id) + 1, head.revision)
        return head.revision, b"".join(map(event, await run_in_threadpool(missed)))

    def make(head: StoryHead) -> str:
        return event(last_revision(site.store, head)).decode()

    newest = (await site.public.get(head, "event", make, is_usual=True)).content
    return revision_in(newest), newest


@router.options("/stories/{story}/timeline", include_in_schema=False)
@router.options("/stories/{story}/days/{day}", include_in_schema=False)
@router.options("/stories/{story}/events", include_in_schema=False)
async def allow_reading() -> Response:
    allowed = {"Access-Control-Allow-Headers": "If-None-Match, Last-Event-ID"}
    return Response(status_code=HTTPStatus.NO_CONTENT, headers=CORS | allowed)
