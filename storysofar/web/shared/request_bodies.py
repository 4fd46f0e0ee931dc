"""Reading a request's body, within limits of size and time."""

import asyncio
import io
from dataclasses import dataclass
from http import HTTPStatus
from typing import IO, Any

import msgspec
from fastapi import Depends, HTTPException, Request
from fastapi.routing import APIRoute

from storysofar.engine.domain.errors import InvalidSetting
from storysofar.formats.input_limits import MAX_ARTICLES_BODY

MAX_PROPOSALS_BODY = 8 * 2**20
MAX_EXPORT_BODY = 4 * 2**30
MAX_FORM_BODY = 64 * 2**10
# The time allowed for a body. A larger one gets this long for each MAX_ARTICLES_BODY bytes.
BODY_SECONDS = 60


class RequestBody(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The base of every JSON body. A misspelt field is refused, not ignored."""


async def receive_body(request: Request, limit: int) -> bytes:
    await receive_into(body := io.BytesIO(), request, limit)
    return body.getvalue()


async def receive_into(file: IO[bytes], request: Request, limit: int) -> None:
    too_large = HTTPException(
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        f"the body is over the limit of {limit:,} bytes; send it in parts",
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    started = asyncio.get_running_loop().time()
    try:
        async with asyncio.timeout(BODY_SECONDS) as timeout:
            async for chunk in request.stream():
                file.write(chunk)
                if (size := file.tell()) > limit:
                    raise too_large
                timeout.reschedule(started + BODY_SECONDS * (1 + size // MAX_ARTICLES_BODY))
    except TimeoutError:
        message = f"the body took over {BODY_SECONDS} s to arrive"
        raise HTTPException(HTTPStatus.REQUEST_TIMEOUT, message) from None


@dataclass(frozen=True)
class _JsonReader:
    kind: type[msgspec.Struct]
    limit: int
    field: str = ""  # if set, the route is given only this field

    async def __call__(self, request: Request) -> object:
        try:
            sent = await receive_body(request, self.limit)
            body = msgspec.json.decode(sent or b"{}", type=self.kind)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InvalidSetting(f"cannot use the body: {error}") from None
        return getattr(body, self.field) if self.field else body


def json_body(kind: type[msgspec.Struct], limit: int = MAX_FORM_BODY) -> Any:
    """A dependency that reads the body as a `kind`. It runs after the route's role is checked."""
    return Depends(_JsonReader(kind, limit))


def json_field(name: str) -> Any:
    """As `json_body`, for a body that has only this field, a string."""
    kind = msgspec.defstruct(f"{name}_body", [(name, str)], bases=(RequestBody,))
    return Depends(_JsonReader(kind, MAX_FORM_BODY, name))


def describe_json_body(route: APIRoute) -> None:
    """Add any JSON body to the route's OpenAPI, as FastAPI knows only of bodies that it reads."""
    for each in route.dependant.dependencies:
        if isinstance(each.call, _JsonReader):
            content = {"application/json": {"schema": _inlined_schema(each.call.kind)}}
            route.openapi_extra = {"requestBody": {"content": content}}


def _inlined_schema(kind: type[msgspec.Struct]) -> object:
    whole = msgspec.json.schema(kind)

    def inlined(part: object) -> object:
        if isinstance(part, dict) and "$ref" in part:
            return inlined(whole["$defs"][part["$ref"].rpartition("/")[2]])
        if isinstance(part, dict):
            return {name: inlined(value) for name, value in part.items()}
        return list(map(inlined, part)) if isinstance(part, list) else part

    return inlined(whole)
