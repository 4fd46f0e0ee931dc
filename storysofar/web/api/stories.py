"""The API for listing, creating, configuring and deleting stories."""

from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, Response
from msgspec import UNSET, UnsetType

from storysofar import sample
from storysofar.consumers.stories.story_management import check_name
from storysofar.engine.domain.errors import Conflict
from storysofar.formats import input_reading
from storysofar.web.shared.access_rules import ADMINS, EDITORS, Admin
from storysofar.web.shared.request_bodies import RequestBody, json_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context, ServerContext

router = APIRouter(tags=["Stories"])


class SettingsChange(RequestBody, frozen=True, kw_only=True):
    dates: int | str | UnsetType = UNSET
    sentences: int | str | UnsetType = UNSET
    start: str | UnsetType | None = UNSET
    end: str | UnsetType | None = UNSET
    keywords: list[str] | str | UnsetType = UNSET
    method: str | UnsetType = UNSET
    timezone: str | UnsetType | None = UNSET
    query: str | UnsetType = UNSET
    prefer: list[str] | str | UnsetType = UNSET
    exclude: list[str] | str | UnsetType = UNSET
    llm: bool | UnsetType = UNSET
    approval: bool | UnsetType = UNSET


class NewStory(SettingsChange, frozen=True):
    story: str


@router.get("/stories", dependencies=[EDITORS])
def list_stories(context: Context) -> Response:
    """Every story, with its revision, its settings, and how many proposals wait."""
    return private_json(context.stories.list_stories())


@router.post("/stories", dependencies=[ADMINS], status_code=HTTPStatus.CREATED)
def create_story(
    new: Annotated[NewStory, json_body(NewStory)], context: Context, admin: Admin
) -> Response:
    """Create `{"story": NAME}`, with any settings. A name that is in use is refused with 409."""
    _refuse_if_taken(context, new.story)
    settings = msgspec.to_builtins(new)
    listing = context.stories.configure(archive=context.archive, by=admin.name, **settings)
    return private_json(listing, HTTPStatus.CREATED)


@router.post("/sample", dependencies=[ADMINS], status_code=HTTPStatus.CREATED)
def add_sample(context: Context) -> Response:
    """Add a fictional story to look at. If a story has its name, the answer is 409."""
    _refuse_if_taken(context, sample.STORY)
    records = (
        each
        for file in (sample.ARTICLES, sample.FIRST_DAY)
        for each in input_reading.read_file(file)
    )
    context.stories.ingest(sample.STORY, records, dates=sample.DATES, keywords=sample.KEYWORDS)
    return private_json(context.stories.configure(sample.STORY), HTTPStatus.CREATED)


@router.patch("/stories/{story}", dependencies=[ADMINS])
def configure_story(
    story: str,
    change: Annotated[SettingsChange, json_body(SettingsChange)],
    context: Context,
    admin: Admin,
) -> Response:
    """Change the settings that are given, such as `{"approval": true}`, creating it if need be."""
    settings = msgspec.to_builtins(change) | {"by": admin.name}
    return private_json(context.stories.configure(story, archive=context.archive, **settings))


@router.delete("/stories/{story}", dependencies=[ADMINS], status_code=HTTPStatus.NO_CONTENT)
def delete_story(story: str, context: Context) -> None:
    """Delete its articles, settings and edits for good. Its subscribers get an empty timeline."""
    context.stories.delete(story)


def _refuse_if_taken(context: ServerContext, story: str) -> None:
    if context.store.head(check_name(story)).config:
        raise Conflict(f"there is a story named {story!r} already")
