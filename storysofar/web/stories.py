"""The API for listing, creating, configuring and deleting stories."""

from http import HTTPStatus
from typing import Any

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from msgspec import UNSET, UnsetType

from storysofar.consumers.stories.settings import StoryListing, check_name
from storysofar.engine.domain.errors import Conflict
from storysofar.web.access import ADMINS, EDITORS
from storysofar.web.bodies import documented, read_json
from storysofar.web.responses import private_json
from storysofar.web.site import Site, TheSite

router = APIRouter(tags=["Stories"])


class Changes(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    dates: int | str | UnsetType = UNSET
    sentences: int | str | UnsetType = UNSET
    start: str | UnsetType | None = UNSET
    end: str | UnsetType | None = UNSET
    keywords: list[str] | str | UnsetType = UNSET
    method: str | UnsetType = UNSET
    timezone: str | UnsetType | None = UNSET
    query: str | UnsetType = UNSET
    approval: bool | UnsetType = UNSET


class NewStory(Changes, frozen=True):
    story: str


@router.get("/stories", dependencies=[EDITORS])
def list_stories(site: TheSite) -> Response:
    """Every story, with its revision, its settings, and how many proposals wait."""
    return private_json(site.stories.list_stories())


@router.post(
    "/stories",
    dependencies=[ADMINS],
    status_code=HTTPStatus.CREATED,
    openapi_extra=documented(NewStory),
)
async def create_story(request: Request, site: TheSite) -> Response:
    """Create `{"story": NAME}`, with any settings. A name that is in use is refused with 409."""
    settings = msgspec.to_builtins(await read_json(request, NewStory))
    return private_json(await run_in_threadpool(_create, site, **settings), HTTPStatus.CREATED)


def _create(site: Site, story: str, **settings: Any) -> StoryListing:
    if site.store.head(check_name(story)).config:
        raise Conflict(f"there is a story named {story!r} already")
    return site.stories.configure(story, archive=site.archive, **settings)


@router.patch("/stories/{story}", dependencies=[ADMINS], openapi_extra=documented(Changes))
async def configure_story(story: str, request: Request, site: TheSite) -> Response:
    """Change the settings that are given, such as `{"approval": true}`, creating it if need be."""
    changes = msgspec.to_builtins(await read_json(request, Changes))
    configure = site.stories.configure
    return private_json(await run_in_threadpool(configure, story, archive=site.archive, **changes))


@router.delete("/stories/{story}", dependencies=[ADMINS], status_code=HTTPStatus.NO_CONTENT)
def delete_story(story: str, site: TheSite) -> None:
    """Delete its articles, settings and edits for good. Its subscribers get an empty timeline."""
    site.stories.delete(story)
