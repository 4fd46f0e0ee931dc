"""The API for programs: articles in; timelines and events out."""

import time
from http import HTTPStatus
from typing import Annotated, cast

import msgspec
from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from sse_starlette import EventSourceResponse

from storysofar.consumers.steps.ingest import Report, ingest
from storysofar.consumers.steps.stories import check_name, existing, last_revision
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.engine.domain.settings import ViewOptions
from storysofar.formats import inputs
from storysofar.formats.exports import EXPORTS, Export
from storysofar.web.access import Insider, demand, insiders_only
from storysofar.web.bodies import MAX_ARTICLES_BODY, receive_body
from storysofar.web.hub import BUFFERED_REVISIONS, event
from storysofar.web.responses import CORS, PRIVATE, PUBLIC, tagged
from storysofar.web.site import Site, TheSite

# Idle streams get a comment this often, so that proxies keep them open.
HEARTBEAT_SECONDS = 15
# A subscriber that accepts nothing for this long is dropped.
SEND_SECONDS = 30
RECONNECT_MS = 1_000

ARTICLES_BODY: dict[str, object] = {
    "requestBody": {"content": {"application/json": {}, "application/jsonl": {}}}
}

router = APIRouter(tags=["Timelines"])


async def _view(
    dates: Annotated[str, Query(description="This many entries.")] = "",
    sentences: Annotated[str, Query(description="This many sentences a day.")] = "",
    start: Annotated[str, Query(alias="from", description="No entry before this day.")] = "",
    end: Annotated[str, Query(alias="to", description="No entry after this day.")] = "",
) -> ViewOptions:
    options = {"dates": dates, "sentences": sentences, "start": start, "end": end}
    return cast(ViewOptions, {name: value for name, value in options.items() if value})


TheView = Annotated[ViewOptions, Depends(_view)]


@router.post(
    "/stories/{story}/articles", dependencies=[Depends(insiders_only)], openapi_extra=ARTICLES_BODY
)
async def add_articles(story: str, request: Request, site: TheSite) -> Response:
    """Take articles in any input format, and answer with the counts once they are stored.

    Bad records are listed under `rejections` and the rest are kept; with none usable, 422.
    """
    check_name(story)
    report = await run_in_threadpool(
        _ingest, site, story, await receive_body(request, MAX_ARTICLES_BODY)
    )
    return receipt(report, report.to_dict())


def receipt(report: Report, counts: dict[str, object]) -> Response:
    answer = counts | {"rejections": msgspec.to_builtins(report.rejections)}
    if sum(report.counts().values()) > report.rejected:
        return JSONResponse(answer)
    answer["detail"] = "no usable record in the body"
    return JSONResponse(answer, HTTPStatus.UNPROCESSABLE_ENTITY)


def _ingest(site: Site, story: str, body: bytes) -> Report:
    started = time.monotonic()
    report = ingest(site.store, site.models, story, list(inputs.read_body(body)))
    site.monitor.ingested([report], time.monotonic() - started)
    return report


@router.get("/stories/{story}/timeline")
def get_timeline(
    story: str,
    request: Request,
    site: TheSite,
    insider: Insider,
    view: TheView,
    revision: Annotated[int | None, Query(description="An earlier revision.")] = None,
    format: Annotated[str, Query(description=f"One of {', '.join(EXPORTS)}.")] = "json",
) -> Response:
    """The current revision, with an ETag. Earlier revisions and other views need the token."""
    custom = bool(view) or revision is not None
    if custom:
        demand(insider, site)
    export, timeline = export_named(format), site.stories.show(story, revision=revision, **view)
    headers = (PRIVATE if custom else PUBLIC) | CORS
    return tagged(request, export.write(timeline), export.media_type, headers)


def export_named(format: str) -> Export:
    if format not in EXPORTS:
        raise InvalidSetting(f"unknown format {format!r}; choose from {', '.join(EXPORTS)}")
    return EXPORTS[format]


@router.get("/stories/{story}/events")
async def get_events(
    story: str, site: TheSite, insider: Insider, last_event_id: Annotated[str, Header()] = ""
) -> Response:
    """Server-sent events: the id is the revision, and the data the whole timeline.

    `Last-Event-ID` resumes. A client too far behind, or without the token, gets the current one.
    """
    if site.hub.subscribers >= site.hub.capacity:
        message = f"this server has its limit of {site.hub.capacity:,} subscribers"
        raise HTTPException(HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "10"})
    revision, missed = await run_in_threadpool(_catch_up, site, story, last_event_id, insider)
    return EventSourceResponse(
        site.hub.subscribe(story, revision, b"retry: %d\n\n%s" % (RECONNECT_MS, missed)),
        headers=CORS | {"Cache-Control": "no-store, no-transform"},
        ping=HEARTBEAT_SECONDS,
        sep="\n",
        send_timeout=SEND_SECONDS,
    )


def _catch_up(site: Site, story: str, last_event_id: str, insider: bool) -> tuple[int, bytes]:
    head = existing(site.store, story)
    if last_event_id == str(head.revision):
        return head.revision, b""
    # Earlier revisions may hold retracted text, so the public resumes at the current one.
    recent = range(max(head.revision - BUFFERED_REVISIONS, 0), head.revision)
    if insider and last_event_id in map(str, recent):
        missed = site.store.revisions(story, int(last_event_id) + 1, head.revision)
    else:
        missed = [last_revision(site.store, head)] if head.revision else []
    return head.revision, b"".join(map(event, missed))


@router.options("/stories/{story}/timeline", include_in_schema=False)
@router.options("/stories/{story}/events", include_in_schema=False)
async def allow_reading() -> Response:
    allowed = {"Access-Control-Allow-Headers": "Authorization, If-None-Match, Last-Event-ID"}
    return Response(status_code=HTTPStatus.NO_CONTENT, headers=CORS | allowed)
