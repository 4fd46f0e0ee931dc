"""The API for deciding on the stories that are found in the wire."""

from http import HTTPStatus
from typing import Annotated

from fastapi import APIRouter, Response

from storysofar.web.shared.access_rules import EDITORS
from storysofar.web.shared.request_bodies import (
    MAX_PROPOSALS_BODY,
    RequestBody,
    json_body,
    json_field,
)
from storysofar.web.shared.responses import private_json
from storysofar.web.shared.server_context import Context

router = APIRouter(prefix="/found/{story}", tags=["Newswire"], dependencies=[EDITORS])


class Following(RequestBody, frozen=True):
    name: str | None = None


class Removal(RequestBody, frozen=True):
    articles: list[str]


class Split(Removal, frozen=True):
    name: str | None = None


@router.post("/follow")
def follow_found(
    story: str, body: Annotated[Following, json_body(Following)], context: Context
) -> Response:
    """Make a suggestion a public story, which goes on taking articles. `name` is optional."""
    return private_json(context.stories.found.follow(story, body.name))


@router.post("/rename")
def rename_found(
    story: str, name: Annotated[str, json_field("name")], context: Context
) -> Response:
    """Rename a suggestion. Its old name still leads to it."""
    return private_json(context.stories.found.rename(story, name))


@router.post("/merge")
def merge_found(story: str, into: Annotated[str, json_field("into")], context: Context) -> Response:
    """Move a suggestion's articles, and those to come, `into` another or into a stored story."""
    return private_json(context.stories.found.merge(story, into))


@router.post("/split")
def split_found(
    story: str, body: Annotated[Split, json_body(Split, MAX_PROPOSALS_BODY)], context: Context
) -> Response:
    """Make the `articles` a suggestion of their own, which is the answer. `name` is optional."""
    return private_json(context.stories.found.split(story, body.articles, body.name))


@router.post("/remove", status_code=HTTPStatus.NO_CONTENT)
def remove_found(
    story: str, body: Annotated[Removal, json_body(Removal, MAX_PROPOSALS_BODY)], context: Context
) -> None:
    """Take the `articles` out, even if they are sent again or corrected."""
    context.stories.found.remove(story, body.articles)


@router.post("/dismiss")
def dismiss_found(story: str, context: Context) -> Response:
    """Stop suggesting it, however it grows. It can still be followed."""
    return private_json(context.stories.found.dismiss(story))
