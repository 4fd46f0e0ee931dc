"""The API for exporting, importing, erasing from and closing stories."""

from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import Annotated

import msgspec
from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.web.access import ADMINS
from storysofar.web.bodies import (
    MAX_EXPORT_BODY,
    MAX_FORM_BODY,
    documented,
    read_json,
    receive_into,
)
from storysofar.web.responses import PRIVATE, attachment, private_json
from storysofar.web.site import TheSite

EXPORT = "application/jsonl"

router = APIRouter(tags=["Stories"], dependencies=[ADMINS])


class Erasing(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    article_id: str


class Confirmed(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    confirm: str


@router.get("/stories/{story}/export")
def export_story(
    story: str,
    site: TheSite,
    with_keys: Annotated[bool, Query(description="Keep its feeds' whole addresses.")] = False,
) -> Response:
    """The whole story as one file: articles, settings, edits, approvals and revisions."""
    headers = PRIVATE | attachment(f"{story}.story.jsonl")
    lines = site.stories.export_story(story, with_keys=with_keys)
    return StreamingResponse(lines, headers=headers, media_type=EXPORT)


@router.post(
    "/stories/import",
    status_code=HTTPStatus.CREATED,
    openapi_extra={"requestBody": {"content": {EXPORT: {}}}},
)
async def import_story(
    request: Request,
    site: TheSite,
    story: Annotated[str | None, Query(description="In place of its own name.")] = None,
    merge: Annotated[bool, Query(description="If it exists, give it what it lacks.")] = False,
) -> Response:
    """Make a story from its export. A name that is in use is refused with 409."""
    with SpooledTemporaryFile(MAX_FORM_BODY) as file:
        await receive_into(file, request, MAX_EXPORT_BODY)
        file.seek(0)
        made = await run_in_threadpool(site.stories.import_story, file, story=story, merge=merge)
    return private_json(made, HTTPStatus.CREATED)


@router.post("/stories/{story}/erase", openapi_extra=documented(Erasing))
async def erase(story: str, request: Request, site: TheSite) -> Response:
    """Take `{"article_id": ID}` down for good, and remove its words from the store and archive."""
    id = (await read_json(request, Erasing)).article_id
    return private_json(
        await run_in_threadpool(site.stories.erase, story, id, archive=site.archive)
    )


@router.post("/stories/{story}/close")
def close_story(story: str, site: TheSite) -> Response:
    """Take no new articles. Corrections, retractions and edits go on."""
    return private_json(site.stories.close_story(story))


@router.post("/stories/{story}/reopen")
def reopen_story(story: str, site: TheSite) -> Response:
    """Take new articles again. A story with a query catches up from the wire and the archive."""
    return private_json(site.stories.reopen_story(story, archive=site.archive))


@router.post("/stories/{story}/drop-texts", openapi_extra=documented(Confirmed))
async def drop_texts(story: str, request: Request, site: TheSite) -> Response:
    """Free most of a closed story's space, for good. Confirm with its name: `{"confirm": NAME}`."""
    if (await read_json(request, Confirmed)).confirm != story:
        raise InvalidSetting("this cannot be undone, so 'confirm' must be the story's name")
    return private_json(await run_in_threadpool(site.stories.drop_texts, story))
