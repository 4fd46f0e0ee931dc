"""The API for reading timelines and days' logs."""

from functools import partial
from http import HTTPStatus
from typing import Annotated, Literal

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from storysofar.engine.domain.settings import required_day
from storysofar.formats.exports import EXPORTS, atom, export, export_named
from storysofar.state.store_protocol import StoryHead
from storysofar.web.shared.access_rules import IsEditor, OptionalCaller, require_role
from storysofar.web.shared.responses import (
    CORS,
    PRIVATE,
    PUBLIC,
    VARY_BY_CALLER,
    BodyWithEtag,
    attachment,
    etag_response,
)
from storysofar.web.shared.server_context import Context
from storysofar.web.shared.view_parameters import View

router = APIRouter(tags=["Timelines"])


Download = Annotated[bool, Query(description="Have a browser save it as a file.")]


@router.get("/stories/{story}/timeline")
async def get_timeline(
    story: str,
    request: Request,
    context: Context,
    caller: OptionalCaller,
    is_editor: IsEditor,
    view: View,
    revision: Annotated[int | None, Query(description="An earlier revision.")] = None,
    proposed: Annotated[bool, Query(description="What the engine would publish.")] = False,
    public: Annotated[bool, Query(description="A view as the public gets it.")] = False,
    format: Annotated[str, Query(description=f"One of {', '.join(EXPORTS)}.")] = "json",
    download: Download = False,
) -> Response:
    """The current revision, with an ETag. Earlier revisions and the proposed one are for editors.

    For the public, and under approval, a length or a window only narrows the current revision.
    """
    saved_as = story if download else None
    if revision is not None or proposed or (view and is_editor and not public):
        request.state.user = require_role(caller, "edit")
        show = partial(context.stories.show, story, revision=revision, proposed=proposed, **view)
        text = await run_in_threadpool(lambda: export(show(), format))
        return _export_response(request, BodyWithEtag.of(text), format, PRIVATE, saved_as)

    def make(head: StoryHead) -> str:
        return export(context.published.timeline(head, view), format)

    name, head = ("timeline", repr(view), format), await context.public_cache.head(story)
    body = await context.public_cache.get(head, name, make, is_usual=not view)
    headers = PUBLIC | VARY_BY_CALLER if view else PUBLIC
    return _export_response(request, body, format, headers, saved_as)


@router.get("/stories/{story}/major")
async def get_major(
    story: str,
    request: Request,
    context: Context,
    format: Annotated[Literal["atom", "json"], Query(description="`atom` or `json`.")] = "atom",
) -> Response:
    """The story's major developments, newest first, with an ETag: what `major` alerts send."""

    def make(head: StoryHead) -> str:
        alerts = context.stories.alerts.major(story)
        if format == "json":
            return msgspec.json.encode(alerts).decode()
        return atom.write_major(context.published.timeline(head, {}), alerts)

    head = await context.public_cache.head(story)
    body = await context.public_cache.get(head, ("major", format), make, is_usual=True)
    return _export_response(request, body, format, PUBLIC, None)


@router.get("/stories/{story}/days/{day}")
async def get_day(
    story: str,
    day: str,
    request: Request,
    context: Context,
    offset: Annotated[int, Query(description="Pass over this many of the newest.")] = 0,
    limit: Annotated[int | None, Query(description="Give at most this many.")] = None,
    format: Annotated[str, Query(description="One of json, csv, markdown.")] = "json",
    download: Download = False,
) -> Response:
    """The day's log: every distinct development, newest first, with an ETag."""
    head, wanted = await context.public_cache.head(story), required_day(day)
    saved_as = f"{story}-{wanted}" if download else None

    def make(head: StoryHead) -> str:
        return export(context.published.log(head, wanted).page(offset, limit), format)

    name = "log", wanted, offset, limit, format
    body = await context.public_cache.get(head, name, make, is_usual=False)
    return _export_response(request, body, format, PUBLIC, saved_as)


def _export_response(
    request: Request, body: BodyWithEtag, format: str, headers: dict[str, str], saved_as: str | None
) -> Response:
    kind = export_named(format)
    if saved_as:
        body = BodyWithEtag(kind.signature.encode() + body.content, body.etag)
        headers = headers | attachment(f"{saved_as}.{kind.suffix}")
    return etag_response(request, body, kind.media_type, headers)


@router.options("/stories/{story}/timeline", include_in_schema=False)
@router.options("/stories/{story}/days/{day}", include_in_schema=False)
@router.options("/stories/{story}/major", include_in_schema=False)
@router.options("/stories/{story}/events", include_in_schema=False)
async def allow_reading() -> Response:
    """Answers the CORS preflight of every public route."""
    allowed = {"Access-Control-Allow-Headers": "If-None-Match, Last-Event-ID"}
    return Response(status_code=HTTPStatus.NO_CONTENT, headers=CORS | allowed)
