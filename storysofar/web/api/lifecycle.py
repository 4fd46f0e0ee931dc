"""The API for exporting, importing, erasing from and closing stories."""

from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.web.shared.access_rules import ADMINS
from storysofar.web.shared.request_bodies import (
    MAX_EXPORT_BODY,
    MAX_FORM_BODY,
    json_field,
    receive_into,
)
from storysofar.web.shared.responses import PRIVATE, attachment, private_json
from storysofar.web.shared.server_context import Context

EXPORT_MEDIA_TYPE = "application/jsonl"

router = APIRouter(tags=["Stories"], dependencies=[ADMINS])


@router.get("/stories/{story}/export")
def export_story(
    story: str,
    context: Context,
    with_keys: Annotated[bool, Query(description="Keep its feeds' whole addresses.")] = False,
) -> Response:
    """The whole story as one file: articles, settings, edits, approvals and revisions."""
    headers = PRIVATE | attachment(f"{story}.story.jsonl")
    lines = context.stories.export_story(story, with_keys=with_keys)
    return StreamingResponse(lines, headers=headers, media_type=EXPORT_MEDIA_TYPE)


@router.post(
    "/stories/import",
    status_code=HTTPStatus.CREATED,
    openapi_extra={"requestBody": {"content": {EXPORT_MEDIA_TYPE: {}}}},
)
async def import_story(
    request: Request,
    context: Context,
    story: Annotated[str | None, Query(description="In place of its own name.")] = None,
    merge: Annotated[bool, Query(description="If it exists, give it what it lacks.")] = False,
) -> Response:
    """Make a story from its export. A name that is in use is refused with 409."""
    with SpooledTemporaryFile(MAX_FORM_BODY) as file:
        await receive_into(file, request, MAX_EXPORT_BODY)
        file.seek(0)
        made = await run_in_threadpool(context.stories.import_story, file, story=story, merge=merge)
    return private_json(made, HTTPStatus.CREATED)


@router.post("/stories/{story}/erase")
def erase(
    story: str, article_id: Annotated[str, json_field("article_id")], context: Context
) -> Response:
    """Take `{"article_id": ID}` down for good, and remove its words from the store and archive."""
    return private_json(context.stories.erase(story, article_id, archive=context.archive))


@router.post("/stories/{story}/close")
def close_story(story: str, context: Context) -> Response:
    """Take no new articles. Corrections, retractions and edits go on."""
    return private_json(context.stories.close_story(story))


@router.post("/stories/{story}/reopen")
def reopen_story(story: str, context: Context) -> Response:
    """Take new articles again. A story with a query catches up from the wire and the archive."""
    return private_json(context.stories.reopen_story(story, archive=context.archive))


@router.post("/stories/{story}/drop-texts")
def drop_texts(
    story: str, confirm: Annotated[str, json_field("confirm")], context: Context
) -> Response:
    """Free most of a closed story's space, for good. Confirm with its name: `{"confirm": NAME}`."""
    if confirm != story:
        raise InvalidSetting("this cannot be undone, so 'confirm' must be the story's name")
    return private_json(context.stories.drop_texts(story))
