"""The API for listing, creating, configuring and deleting stories."""

from http import HTTPStatus
from typing import Annotated

import msgspec
from fastapi import APIRouter, Response
from msgspec import UNSET, UnsetType

from storysofar import sample
from storysofar.consumers.stories.story_management import check_name, existing
from storysofar.engine.domain.errors import Conflict
from storysofar.engine.domain.settings import METHODS
from storysofar.formats import input_reading
from storysofar.web.shared.access_rules import ADMINS, EDITORS, Admin
from storysofar.web.shared.request_bodies import RequestBody, json_body
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context, ServerContext

router = APIRouter(tags=["Stories"])


class SettingsChange(RequestBody, frozen=True, kw_only=True):
    title: str | UnsetType = UNSET
    standfirst: str | UnsetType = UNSET
    featured: bool | UnsetType = UNSET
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
    log: bool | UnsetType = UNSET


# For the API's reference.
SETTINGS = {
    "title": "The story's heading. If it is empty, the story's name serves.",
    "standfirst": "A sentence or two under the heading.",
    "featured": "`true` lists the story on the public front page.",
    "dates": "How many entries to have. `default` is as many as the news warrants, up to 20.",
    "sentences": "How many sentences each entry has, up to 10. `default` is one, or two if fit.",
    "start": "No entry before this day, such as `2024-03-26`. `null` removes the limit.",
    "end": "No entry after this day. `null` removes the limit.",
    "keywords": "Words whose sentences are favoured, as a list or with commas between.",
    "method": f"How days and lines are chosen: {', '.join(f'`{each}`' for each in METHODS)}.",
    "timezone": "The zone, such as `Asia/Tokyo`, in which articles stamped in UTC are dated.",
    "query": "Which of the newswire's articles the story takes, such as `ferry AND ellery`.",
    "prefer": "Outlets whose lines are chosen over others that are as good.",
    "exclude": "Outlets whose articles do not count.",
    "llm": "`false` keeps the story's lines from the language model, if there is one.",
    "approval": "`true` publishes only what an editor approves.",
    "log": "`false` publishes only entries, key points and posts, and no log of reports.",
}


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
    return private_json(
        context.stories.configure(sample.STORY, standfirst=sample.STANDFIRST), HTTPStatus.CREATED
    )


@router.patch("/stories/{story}", dependencies=[ADMINS])
def configure_story(
    story: str,
    change: Annotated[SettingsChange, json_body(SettingsChange)],
    context: Context,
    admin: Admin,
) -> Response:
    """Change the settings that are given, such as `{"approval": true}`. The story must exist."""
    existing(context.store, story)
    settings = msgspec.to_builtins(change) | {"by": admin.name}
    return private_json(context.stories.configure(story, archive=context.archive, **settings))


@router.delete("/stories/{story}", dependencies=[ADMINS], status_code=HTTPStatus.NO_CONTENT)
def delete_story(story: str, context: Context) -> None:
    """Delete its articles, settings and edits for good. Its subscribers get an empty timeline."""
    context.stories.delete(story)


def _refuse_if_taken(context: ServerContext, story: str) -> None:
    if context.store.head(check_name(story)).config:
        raise Conflict(f"there is a story named {story!r} already")
